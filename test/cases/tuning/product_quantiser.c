// Builds a query's distance table for 4 x 16 centroids and scans shared product-quantised codes with it.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  float table[4][16], best = 1e30f;
  for (int part = 0; part < 4; part++)
    for (int c = 0; c < 16; c++) {
      float dx = (float)(in[2 * part] & 255) * 0.0625f - (float)(all[c] >> 8 * part & 15);
      float dy = (float)(in[2 * part + 1] & 255) * 0.0625f - (float)(all[c] >> (8 * part + 4) & 15);
      table[part][c] = dx * dx + dy * dy;
    }
  u32 nearest = 0;
  for (u32 i = 0; i < 16 + all[0] % 17; i++) {
    u32 code = all[i / 2] >> (i % 2 * 16);
    float distance = 0.0f;
    for (int part = 0; part < 4; part++) distance += table[part][code >> 4 * part & 15];
    if (distance < best) best = distance, nearest = i;
  }
  out[0] = nearest, out[1] = (u32)(best * 256.0f);
}
