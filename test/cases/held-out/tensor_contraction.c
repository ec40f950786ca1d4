// Applies a sparse Clebsch-Gordan product to two feature vectors.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  float left[9], right[9], product[16] = {0};
  for (int i = 0; i < 9; i++) left[i] = (short)in[i] * 0.00390625f, right[i] = (short)(in[i] >> 16) * 0.00390625f;
  for (u32 term = 0; term < 16 + all[15] % 15; term++) {
    u32 entry = all[term / 2] >> term % 2 * 16;
    float weight = ((int)(entry >> 12 & 15) - 8) * 0.125f;
    product[entry & 15] += weight * left[(entry >> 4 & 15) % 9] * right[(entry >> 8 & 15) % 9];
  }
  for (int i = 0; i < 16; i++) out[i] = (int)(product[i] * 1024.0f);
}
