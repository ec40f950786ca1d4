// Greedy graph colouring: the first colour that no neighbour has, found in a bit set.
#include "../idioms/kernel.h"

LANE {
  u32 used[4] = {0}, palette = 8 + all[0] % 121, colour = palette;
  for (u32 e = 0, degree = in[15] % 61; e < degree; e++) {
    u32 c = (in[e / 4] >> e % 4 * 8 & 255) % palette;
    used[c / 32] |= 1u << c % 32;
  }
  for (u32 w = 0; w * 32 < palette; w++)
    if (~used[w]) { colour = w * 32 + __builtin_ctz(~used[w]); break; }
  out[0] = colour;
}
