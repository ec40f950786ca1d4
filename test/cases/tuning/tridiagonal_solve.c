// The Thomas algorithm in 16.16 fixed point, for implicit diffusion down a column.
#include "../idioms/kernel.h"

LANE {
  int upper[40], rhs[40], levels = 16 + all[0] % 25, c = 0, d = 0;
  for (int i = 0; i < levels; i++) {
    u32 cell = in[i % 16] >> i / 16 * 4;
    int conductance = 1 + (cell & 15), source = cell >> 4 & 255;
    int pivot = ((1 + 2 * conductance) * 65536 - conductance * c) / 256;
    upper[i] = c = (conductance << 24) / pivot;
    rhs[i] = d = (source * 65536 + conductance * d) / pivot * 256;
  }
  for (int i = levels - 2; i >= 0; i--) rhs[i] += (int)((long)upper[i] * rhs[i + 1] >> 16);
  for (int i = 0; i < 16; i++) out[i] = rhs[i * levels / 16];
}
