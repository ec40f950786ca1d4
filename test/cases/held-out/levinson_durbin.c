// Fits linear prediction coefficients to an audio frame, in fixed point.
#include "../idioms/kernel.h"

LANE {
  short sample[32];
  long r[9], a[9] = {0}, previous[9];
  int order = 4 + all[0] % 5;
  for (int i = 0; i < 32; i++) sample[i] = (short)(in[i / 2] >> i % 2 * 16) / 16;
  for (int lag = 0; lag <= order; lag++) {
    r[lag] = 0;
    for (int i = lag; i < 32; i++) r[lag] += sample[i] * sample[i - lag];
  }
  long error = r[0] + 1;
  for (int m = 1; m <= order && error > 0; m++) {
    long sum = r[m] * 4096;
    for (int j = 1; j < m; j++) sum -= a[j] * r[m - j], previous[j] = a[j];
    long reflection = sum / error;
    if (reflection >= 4096 || reflection <= -4096) break;
    for (int j = 1; j < m; j++) a[j] -= reflection * previous[m - j] >> 12;
    a[m] = reflection;
    error -= error * reflection * reflection >> 24;
  }
  for (int i = 0; i < 8; i++) out[i] = (u32)a[i + 1];
}
