// The loop vectoriser makes vectors of the pointers, and of their distances from the start.
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

LANE {
  u16 halves[40];
  for (int i = 0; i < 40; i++) halves[i] = in[i % 16];
  for (u16 *p = halves, *end = p + all[0] % 41; p != end; p++) *p += p - halves;
  out[0] = halves[in[1] % 40];
}
