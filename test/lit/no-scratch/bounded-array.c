// An array of variable length, which is never more than 8.
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: 0{{$}}
// CHECK: .uses_dynamic_stack: false
#include "kernel.h"

LANE {
  u32 n = 1 + all[0] % 8, sums[n];
  for (u32 i = 0; i < n; i++) sums[i] = in[i];
  for (int i = 8; i < 16; i++) sums[in[i] % n] += i;
  for (u32 i = 0; i < n; i++) out[i] = sums[i];
}
