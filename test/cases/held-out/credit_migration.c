// Simulates the rating changes of a loan portfolio and totals the default losses.
#include "../idioms/kernel.h"

LANE {
  struct { u32 exposure; u8 rating, sector; } loan[14];
  u32 loss[6] = {0}, random = in[14] | 1;
  for (int i = 0; i < 14; i++) loan[i].exposure = in[i] >> 12, loan[i].rating = in[i] % 7, loan[i].sector = (in[i] >> 4) % 6;
  for (u32 year = 0; year < 3 + all[0] % 8; year++)
    for (u32 i = 0; i < 8 + all[1] % 7; i++) {
      if (loan[i].rating == 7) continue;
      random ^= random << 13, random ^= random >> 17, random ^= random << 5;
      u32 draw = random & 1023, stress = all[2 + loan[i].sector] & 127;
      if (draw < 100 + stress + 20 * loan[i].rating) {
        if (++loan[i].rating == 7) loss[loan[i].sector] += loan[i].exposure * 3 / 5;
      } else if (draw > 930 && loan[i].rating > 0) loan[i].rating--;
    }
  for (int s = 0; s < 6; s++) out[s] = loss[s];
}
