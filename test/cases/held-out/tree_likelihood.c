// Prunes a random phylogenetic tree to get the likelihood of one alignment column.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  float partial[12][4];
  u32 taxa = 6 + all[0] % 7;
  for (u32 t = 0; t < taxa; t++)
    for (u32 base = 0; base < 4; base++) partial[t][base] = in[t] % 5 == 4 || in[t] % 5 == base;
  for (u32 child = taxa - 1; child > 0; child--) {
    u32 parent = all[child] % child;
    float change = (1 + (all[child] >> 28)) * 0.015625f, *p = partial[child], total = p[0] + p[1] + p[2] + p[3];
    for (int base = 0; base < 4; base++) partial[parent][base] *= 4.0f * (change * total + (1.0f - 4.0f * change) * p[base]);
  }
  for (int base = 0; base < 4; base++) out[base] = (u32)(partial[0][base] * 512.0f);
}
