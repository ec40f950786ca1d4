// An in-place radix-2 number-theoretic transform of 16 or 32 points modulo 12289.
#include "../idioms/kernel.h"

LANE {
  const u32 q = 12289;
  u32 a[32], bits = 4 + all[0] % 2, n = 1u << bits;
  for (u32 i = 0; i < n; i++) a[__builtin_bitreverse32(i) >> (32 - bits)] = (in[i / 2] >> (i % 2 * 16) & 0xffff) % q;
  for (u32 span = 1; span < n; span *= 2) {
    u32 root = 7, twiddle = 1; // 7 has order 2048.
    for (u32 order = 2048; order > 2 * span; order /= 2) root = root * root % q;
    for (u32 j = 0; j < span; j++, twiddle = twiddle * root % q)
      for (u32 i = j; i < n; i += 2 * span) {
        u32 even = a[i], odd = a[i + span] * twiddle % q;
        a[i] = (even + odd) % q;
        a[i + span] = (even + q - odd) % q;
      }
  }
  for (u32 i = 0; i < n / 2; i++) out[i] = a[2 * i] | a[2 * i + 1] << 16;
}
