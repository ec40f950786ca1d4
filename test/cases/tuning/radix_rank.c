// One pass of a radix sort: count the digits, scan the counts, scatter the keys.
#include "../idioms/kernel.h"

LANE {
  u32 count[16] = {0}, shift = all[0] % 8 * 4, sum = 0;
  for (int i = 0; i < 16; i++) count[in[i] >> shift & 15]++;
  for (int d = 0; d < 16; d++) { u32 c = count[d]; count[d] = sum; sum += c; }
  for (int i = 0; i < 16; i++) out[count[in[i] >> shift & 15]++] = in[i];
}
