// Up to four levels of the reversible 5/3 wavelet of JPEG 2000, in place on 32 samples.
#include "../idioms/kernel.h"

LANE {
  int x[32];
  for (int i = 0; i < 32; i++) x[i] = (int)(in[i / 2] >> (i % 2 * 16) & 4095) - 2048;
  for (int level = 0, levels = 1 + all[0] % 4; level < levels; level++) {
    int s = 1 << level;
    for (int i = s; i < 32; i += 2 * s) x[i] -= (x[i - s] + x[i + s < 32 ? i + s : i - s]) >> 1;
    for (int i = 0; i < 32; i += 2 * s) x[i] += (x[i ? i - s : s] + x[i + s] + 2) >> 2;
  }
  for (int i = 0; i < 16; i++) out[i] = (u16)x[2 * i] | (u32)x[2 * i + 1] << 16;
}
