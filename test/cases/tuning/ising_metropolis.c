// Metropolis updates at random sites of a periodic 8 x 8 Ising lattice.
#include "../idioms/kernel.h"

LANE {
  signed char spin[8][8];
  for (int i = 0; i < 64; i++) spin[i / 8][i % 8] = in[i / 32] >> i % 32 & 1 ? 1 : -1;
  u32 random = in[2], accept = 4096 + all[0] % 16384;
  int energy = 0, magnet = 0;
  for (u32 step = 0; step < 48 + all[1] % 32; step++) {
    random = random * 1664525 + 1013904223;
    u32 x = random >> 29, y = random >> 26 & 7, draw = random >> 10 & 0xffff;
    int change = 2 * spin[y][x] * (spin[y][(x + 1) & 7] + spin[y][(x - 1) & 7] + spin[(y + 1) & 7][x] + spin[(y - 1) & 7][x]);
    if (change <= 0 || draw < (change == 4 ? accept : accept * accept >> 16)) {
      spin[y][x] = -spin[y][x];
      energy += change;
    }
  }
  for (int i = 0; i < 64; i++) magnet += spin[i / 8][i % 8];
  out[0] = energy, out[1] = magnet;
}
