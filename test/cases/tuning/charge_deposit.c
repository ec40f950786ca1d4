// Cloud-in-cell deposit of particles on a 5 x 5 patch of a grid, with exact weights.
#include "../idioms/kernel.h"

LANE {
  float density[5][5] = {{0}};
  for (u32 p = 0, n = 4 + in[15] % 12; p < n; p++) {
    float x = (float)(in[p] & 63) * 0.0625f, y = (float)(in[p] >> 6 & 63) * 0.0625f, q = (float)(in[p] >> 12 & 15);
    int i = (int)x, j = (int)y;
    float fx = x - (float)i, fy = y - (float)j;
    density[j][i] += q * (1 - fx) * (1 - fy);
    density[j][i + 1] += q * fx * (1 - fy);
    density[j + 1][i] += q * (1 - fx) * fy;
    density[j + 1][i + 1] += q * fx * fy;
  }
  for (int i = 0; i < 4; i++) { density[0][i] += density[4][i]; density[i][0] += density[i][4]; }
  density[0][0] += density[4][4];
  for (int j = 0; j < 4; j++) for (int i = 0; i < 4; i++) out[j * 4 + i] = (u32)(density[j][i] * 256.0f);
}
