// Knuth-Morris-Pratt search for a shared motif in a read of packed DNA bases.
#include "../idioms/kernel.h"

LANE {
  u8 motif[16], border[16];
  u32 m = 3 + all[0] % 14, length = 64 + in[15] % 64, hits = 0, longest = 0;
  for (u32 i = 0; i < m; i++) motif[i] = all[1] >> 2 * i & 3;
  border[0] = 0;
  for (u32 i = 1, j = 0; i < m; i++) {
    while (j && motif[i] != motif[j]) j = border[j - 1];
    if (motif[i] == motif[j]) j++;
    border[i] = (u8)j;
  }
  for (u32 i = 0, j = 0; i < length; i++) {
    u32 base = in[i / 16] >> i % 16 * 2 & 3;
    while (j && base != motif[j]) j = border[j - 1];
    if (base == motif[j]) j++;
    if (j > longest) longest = j;
    if (j == m) { hits++; j = border[j - 1]; }
  }
  out[0] = hits;
  out[1] = longest;
}
