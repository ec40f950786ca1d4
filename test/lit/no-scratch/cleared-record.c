// One fill clears both the hot fields and the buffer that stays.
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: {{40[0-2][0-9]$}}
#include "kernel.h"

LANE {
  struct { u32 counts[16], log[1000], sums[16]; } state = {0};
  state.counts[in[0] % 16] += 3;
  state.sums[in[1] % 16] += 5;
  state.log[in[2] % 1000] = state.counts[in[3] % 16] + state.sums[in[4] % 16];
  out[0] = state.log[in[2] % 1000] + state.log[in[5] % 1000];
}
