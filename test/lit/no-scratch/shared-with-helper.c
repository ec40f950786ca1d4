// Two arrays are too large for the registers of a call, so the helper reaches them in LDS.
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK: s_swappc_b64
// CHECK: .group_segment_fixed_size: {{[1-9]}}
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

FN __attribute__((noinline)) u32 scatter(u32 *counts, u8 *marks, u32 length, u32 key) {
  __builtin_memset(marks + key % 7, key, key % 5);
  return counts[key % length] += marks[key % 33] + key;
}

LANE {
  u32 counts[48];
  u8 marks[33] = {0};
  for (int i = 0; i < 48; i++) counts[i] = in[i % 16] + i;
  out[0] = scatter(counts, marks, 48, in[8]);
  out[1] = scatter(counts + in[9] % 8, marks, 40, in[10]);
  for (int i = 2; i < 16; i++) out[i] = counts[in[i] % 48] + marks[i];
}
