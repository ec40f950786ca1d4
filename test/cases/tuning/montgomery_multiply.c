// Montgomery multiplication of numbers of up to eight limbs by a shared modulus.
#include "../idioms/kernel.h"

LANE {
  u32 t[10] = {0}, modulus[8], limbs = 4 + all[15] % 5;
  for (u32 i = 0; i < limbs; i++) modulus[i] = all[i];
  modulus[0] |= 1;
  u32 inverse = modulus[0];
  for (int i = 0; i < 4; i++) inverse *= 2 - modulus[0] * inverse;
  for (u32 i = 0; i < limbs; i++) {
    u64 carry = 0;
    for (u32 j = 0; j < limbs; j++) { carry += (u64)in[j] * in[8 + i] + t[j]; t[j] = (u32)carry; carry >>= 32; }
    carry += t[limbs];
    t[limbs] = (u32)carry;
    t[limbs + 1] = (u32)(carry >> 32);
    u32 q = -(t[0] * inverse);
    carry = ((u64)q * modulus[0] + t[0]) >> 32;
    for (u32 j = 1; j < limbs; j++) { carry += (u64)q * modulus[j] + t[j]; t[j - 1] = (u32)carry; carry >>= 32; }
    carry += t[limbs];
    t[limbs - 1] = (u32)carry;
    t[limbs] = t[limbs + 1] + (u32)(carry >> 32);
  }
  for (u32 i = 0; i <= limbs; i++) out[i] = t[i];
}
