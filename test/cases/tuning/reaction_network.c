// Gillespie's direct method on 10 reactions between 6 chemical species.
#include "../idioms/kernel.h"

LANE {
  u32 count[6], propensity[10], random = in[6] | 1, fired = 0;
  for (int s = 0; s < 6; s++) count[s] = 5 + in[s] % 200;
  for (; fired < 24; fired++) {
    u32 total = 0;
    for (int r = 0; r < 10; r++) total += propensity[r] = (1 + (all[r] >> 28)) * count[(all[r] & 255) % 6];
    if (!total) break;
    random ^= random << 13, random ^= random >> 17, random ^= random << 5;
    u32 pick = (u64)random * total >> 32, r = 0;
    while (pick >= propensity[r]) pick -= propensity[r++];
    count[(all[r] & 255) % 6]--;
    count[(all[r] >> 8 & 255) % 6] += 1 + (all[r] >> 16 & 1);
  }
  for (int s = 0; s < 6; s++) out[s] = count[s];
  out[6] = fired;
}
