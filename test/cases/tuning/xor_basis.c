// Builds a basis of 64-bit vectors over GF(2) on their top 24 bits, then reduces one more vector by it.
#include "../idioms/kernel.h"

LANE {
  u64 basis[24] = {0};
  u32 rank = 0;
  for (u32 i = 0; i < 8 + all[0] % 8; i++)
    for (u64 v = (u64)in[i] << 32 | 1u << i; v >> 40;) {
      int lead = __builtin_clzl(v);
      if (!basis[lead]) basis[lead] = v, rank++;
      v ^= basis[lead];
    }
  u64 target = (u64)in[15] << 32;
  for (int bit = 0; bit < 24; bit++)
    if (target >> (63 - bit) & 1) target ^= basis[bit];
  out[0] = rank, out[1] = (u32)target, out[2] = target >> 32;
}
