// Factors a small covariance matrix as L D L' in packed triangular storage.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  float a[36], inverse[8];
  int n = 4 + all[0] % 5;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) a[i * (i + 1) / 2 + j] = (i == j ? 16.0f : 0.0f) + (in[i + j] >> j & 255) * 0.00390625f;
  for (int i = 0; i < n; i++) {
    float *row = a + i * (i + 1) / 2;
    for (int j = 0; j <= i; j++)
      for (int m = 0; m < j; m++) row[j] -= row[m] * a[j * (j + 1) / 2 + m] * inverse[m];
    // The pivot stays near 16, so Newton's method finds its reciprocal.
    float x = 0.0625f;
    for (int step = 0; step < 3; step++) x *= 2.0f - row[i] * x;
    inverse[i] = x;
    out[i] = (u32)(row[i] * 65536.0f);
  }
}
