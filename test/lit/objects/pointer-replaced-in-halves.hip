// LLVM loads the pointer early, between the two writes that replace it.
// RUN: %runs
#include "kernel.h"
struct S { u32 *p; u32 a[8]; };
typedef u32 __attribute__((may_alias)) word;
LANE {
  S s; u32 sum = 0;
  for (int i = 0; i < 8; i++) s.a[i] = in[i];
  s.p = s.a; out[8] = 77;
  u64 q = (u64)(out + 8);
  u32 n = 3 + (in[9] == 0x12345 && in[10] == 7);
#pragma nounroll
  for (u32 i = 0; i < n; i++) {
    u32 *p = i == 1 ? s.a : s.p;
    sum = sum * 3 + *p;
    if (i < 2) ((word *)&s)[i] = q >> 32 * i;
    else s.a[in[i] % 8]++;
  }
  out[0] = sum;
}
