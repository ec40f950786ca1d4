// A small array is passed to a helper that must not be inlined, and that only this file calls.
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// A trial shows that it pays under the default goal too.
// RUN: %opencl -xcl -I%cases/idioms -O3 %lift -S %s -o - | FileCheck %s
// CHECK: s_swappc_b64
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

FN __attribute__((noinline)) u32 bump(u32 *counts, u32 key) { return counts[key % 8] += key; }

LANE {
  u32 counts[8];
  for (int i = 0; i < 8; i++) counts[i] = in[i];
  out[0] = bump(counts, in[8]);
  out[1] = counts[in[9] % 8];
}
