// Stock LLVM makes a vector of the bytes, and would write it through scratch, as the loop stays a loop.
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: 0
#include "kernel.h"

LANE {
  u8 bytes[16];
  for (int i = 0; i < 16; i++) bytes[i] = in[i];
#pragma nounroll
  for (int i = 0; i < 16; i += 2) bytes[i] = in[i] >> 8, bytes[i + 1] = in[i] >> 16;
  for (int i = 0; i < 16; i++) out[i] = bytes[i];
}
