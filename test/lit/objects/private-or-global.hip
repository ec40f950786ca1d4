// A pointer leads to a private fallback in some lanes, and to global memory in others.
// RUN: %runs && FileCheck %s < %t.out
// CHECK: 'fallback{{.*}}' (16 bytes) in kernel 'k' shares a pointer with other memory
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

LANE {
  u32 fallback[4] = {in[0], 0, in[1], 0};
  const u32 *from = in[2] & 1 ? in + 4 : fallback;
  u32 *to = in[2] & 2 ? out + 8 : fallback + 2;
  __builtin_memcpy(out, from, 16);
  __builtin_memmove(to, from, 8);
  u32 sum = 0;
#pragma nounroll
  for (const u32 *p = from, *end = p + in[3] % 5; p != end; p++) sum = sum * 3 + *p;
  out[4] = sum + (from == fallback) + 2 * (to == from + 2) + fallback[in[5] % 4];
}
