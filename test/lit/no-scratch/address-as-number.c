// An element's address is computed as a number, which goes nowhere but back into a pointer.
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

LANE {
  u32 words[12];
  for (int i = 0; i < 12; i++) words[i] = in[i];
  *(u32 *)((u64)words + in[12] % 12 * sizeof(u32)) += 5;
  out[0] = words[in[13] % 12];
}
