// Relaxes and streams a short D1Q3 fluid channel with bounce-back at solid cells.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  float f[2][12][3];
  u32 solid = in[12] & in[13], steps = 2 + all[0] % 6;
  for (int x = 0; x < 12; x++)
    for (int q = 0; q < 3; q++) f[0][x][q] = 0.25f + (in[x] >> 8 * q & 255) * 0.0009765625f;
  for (u32 t = 0; t < steps; t++)
    for (int x = 0; x < 12; x++) {
      float *cell = f[t & 1][x], density = cell[0] + cell[1] + cell[2], flow = cell[2] - cell[0];
      for (int q = 0; q < 3; q++) {
        float balance = q == 1 ? density * 0.6666667f : density * 0.16666667f + (q - 1) * flow * 0.5f;
        int to = x + q - 1, wall = to < 0 || to > 11 || ((solid >> to | solid >> x) & 1);
        f[~t & 1][wall ? x : to][wall ? 2 - q : q] = cell[q] + 0.8f * (balance - cell[q]);
      }
    }
  for (int x = 0; x < 12; x++) out[x] = (int)((f[steps & 1][x][2] - f[steps & 1][x][0]) * 1048576.0f);
}
