// Passes 16 samples through an equaliser with a run-time number of biquad sections.
#include "../idioms/kernel.h"

typedef struct { float b0, b1, b2, a1, a2, z1, z2; } Section;
LANE {
#pragma clang fp contract(off)
  Section bank[6];
  u32 sections = 2 + all[0] % 5;
  for (u32 s = 0; s < sections; s++) {
    float gain = (all[1 + s] & 255) * 0.001953125f, tone = (all[1 + s] >> 8 & 255) * 0.00390625f;
    Section section = {0.5f + gain, -tone, 0.5f - gain, -tone, 0.25f, 0.0f, 0.0f};
    bank[s] = section;
  }
  for (int i = 0; i < 16; i++) {
    float x = (short)in[i];
    for (Section *s = bank; s < bank + sections; s++) {
      float y = s->b0 * x + s->z1;
      s->z1 = s->b1 * x - s->a1 * y + s->z2;
      s->z2 = s->b2 * x - s->a2 * y;
      x = y;
    }
    out[i] = (int)(x < -32768.0f ? -32768.0f : x > 32767.0f ? 32767.0f : x);
  }
}
