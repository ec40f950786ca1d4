// A record has 256 bytes of hot fields, and a buffer of 4,000 bytes that fits nowhere but in scratch.
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: {{40[0-2][0-9]$}}
#include "kernel.h"

LANE {
  struct { u32 counts[32], sums[32], log[1000]; } state;
  for (int i = 0; i < 32; i++) state.counts[i] = state.sums[i] = 0;
  for (u32 i = 0; i < 40 + all[0] % 8; i++) {
    state.counts[in[i % 16] % 32]++;
    state.sums[in[i % 16] >> 27] += i;
  }
  state.log[in[1] % 1000] = 1;
  state.log[in[2] % 1000] = state.counts[in[3] % 32];
  out[0] = state.log[in[1] % 1000] + state.sums[in[4] % 32];
}
