// Elements that only ever take a few small values are packed. A clear may cover part of a word.
// REDEFINE: %{goal} = speed
// REDEFINE: %{flags} = -DTYPE=u8 -DMOST=1
// RUN: %runs && FileCheck %s -DMOST=1 < %t.out
// REDEFINE: %{flags} = -DTYPE=u32 -DMOST=3
// RUN: %runs && FileCheck %s -DMOST=3 < %t.out
// CHECK: 'seen{{.*}}' ({{.*}}) in kernel 'k' is packed into bits: no element is ever over [[MOST]]
// CHECK: .private_segment_fixed_size: 0{{$}}

// REDEFINE: %{flags} = -DTYPE=u8 -DMOST=31
// RUN: %builds && not grep 'is packed' %t.out
#include "kernel.h"

LANE {
  TYPE seen[200] = {};
  u32 total = 0, r = in[0];
#pragma nounroll
  for (int i = 0; i < 100; i++) {
    r = r * 1664525 + 1013904223;
    total = total * 3 + seen[(r >> 8) % 200];
    seen[(r >> 16) % 200] = r >> 24 & MOST;
    if (i == 70) __builtin_memset(seen + 21, 0, 50 * sizeof *seen);
  }
  out[0] = total;
}
