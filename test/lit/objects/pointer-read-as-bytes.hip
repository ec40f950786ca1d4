// A pointer that is read without a type may see any write to its bytes.
// RUN: %runs
#include "kernel.h"
struct S { union { u32 *p; u64 w[4]; }; u32 a[8]; };
LANE {
  S s; u32 sum = 0;
  for (int i = 0; i < 8; i++) s.a[i] = in[i];
  u32 **cell = (u32 **)&s; u64 *w = (u64 *)&s;
  *cell = s.a;
#pragma nounroll
  for (u32 i = 0; i < in[8] % 4 + 1; i++) { sum += (*cell)[0]; if (in[i] & 1) ++*cell; s.a[in[i] % 8]++; }
  out[8] = 77;
#pragma nounroll
  for (u32 i = 0; i < in[9] % 4 + 1; i++) w[i] = (u64)(out + 8 + i);
  u32 *q; __builtin_memcpy(&q, &s, 8);
  out[0] = sum + *q;
}
