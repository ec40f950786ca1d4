// Guards keep a stack apart from the fields around it. Some lanes run past both its ends, into those.
// REDEFINE: %{goal} = speed
// RUN: %runs && FileCheck %s < %t.out
// CHECK: 'v{{.*}}' (448 bytes) in kernel 'k' has a stack beside other fields
// CHECK: 'v{{.*}}' (448 bytes) in kernel 'k' moves to registers in part
#include "kernel.h"

LANE {
  struct { u32 low, slots[100], a, b; int top; u32 more[8]; } v = {};
  u32 *p = (u32 *)&v + 1, r = in[0], sum = 0, odds = in[1] % 10;
#pragma nounroll
  for (u32 j = 0; j < 130; j++) {
    r = r * 1664525 + 1013904223;
    v.a += j, v.low ^= v.b;
    for (int i = 0; i < 8; i++) v.more[i] += v.more[(i + 3) % 8] ^ r;
    if (r >> 28 < odds) {
      if (v.top >= 0) sum = sum * 31 + p[--v.top];
    } else if (v.top < 102) {
      p[v.top++] = r;
    }
  }
  out[0] = sum + v.low + 3 * v.a + 5 * v.b + v.top + v.more[1];
}
