// Colours a graph of 24 vertices greedily, in an order that each lane picks.
#include "../idioms/kernel.h"

LANE {
  u8 colour[24] = {0}, taken_by[25] = {0};
  u32 used = 0, stride = 1 + 6 * (in[0] % 4), v = in[1] % 24;
  for (u32 step = 1; step <= 24; step++, v = (v + stride) % 24) {
    u32 neighbours = (all[v % 16] >> v / 16 * 8) & (in[2 + v % 14] | in[15]) & 0xffffff & ~(1u << v), c = 1;
    for (; neighbours; neighbours &= neighbours - 1) taken_by[colour[__builtin_ctz(neighbours)]] = step;
    while (taken_by[c] == step) c++;
    colour[v] = c;
    if (c > used) used = c;
  }
  for (int i = 0; i < 6; i++) out[i] = colour[4 * i] | colour[4 * i + 1] << 8 | colour[4 * i + 2] << 16 | colour[4 * i + 3] << 24;
  out[6] = used;
}
