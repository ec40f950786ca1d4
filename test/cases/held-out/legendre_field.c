// Evaluates a gravity field from associated Legendre functions, in double precision.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  double p[28], t = (in[0] & 0xffff) * 0x1p-16, x = 1.0 - 2.0 * t, s = 4.0 * t * (1.0 - t), sum = 0.0;
  const double reciprocal[7] = {0.0, 1.0, 0.5, 1.0 / 3, 0.25, 0.2, 1.0 / 6};
  int degree = 3 + all[0] % 4;
  p[0] = 1.0;
  for (int l = 1; l <= degree; l++) {
    int row = l * (l + 1) / 2, above = row - l, twice_above = above - l + 1;
    for (int m = 0; m < l - 1; m++) p[row + m] = ((2 * l - 1) * x * p[above + m] - (l + m - 1) * p[twice_above + m]) * reciprocal[l - m];
    p[row + l - 1] = (2 * l - 1) * x * p[above + l - 1];
    p[row + l] = (1 - 2 * l) * s * p[above + l - 1];
  }
  for (int i = 0; i < (degree + 1) * (degree + 2) / 2; i++) sum += p[i] * (int)(all[1 + i / 4] >> i % 4 * 8 & 255);
  out[0] = (int)(sum * 16.0);
}
