// A fixed-point FIR filter whose delay line is a ring of 16-bit samples.
#include "../idioms/kernel.h"

LANE {
  short delay[16] = {0};
  u32 taps = 5 + all[0] % 11, head = 0;
  for (int t = 0; t < 16; t++) {
    delay[head] = (short)((int)(in[t] & 0xffff) - 32768);
    int sum = 0;
    for (u32 j = 0; j < taps; j++) sum += delay[(head - j) & 15] * ((int)(all[j + 1] & 255) - 128);
    out[t] = (u32)(sum / 128);
    head = (head + 1) & 15;
  }
}
