// A run of shuffles needs no masks in a full wave. Any other wave keeps its permutes, and their zeros.
// REDEFINE: %{goal} = speed
// RUN: %runs && FileCheck %s < %t.out
// RUN: %emulator check %t.input.ll %t.hsaco --seeds 2 --shape 10x1x1
// CHECK:     ds.bpermute from a uniform lane is a readlane
// CHECK:     v_readlane_b32
// CHECK-NOT: s_bfe
// CHECK:     ds_bpermute_b32
#include "kernel.h"

LANE {
  u32 lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)), row = in[0];
#pragma nounroll
  for (int round = 0; round < 16; round++)
#pragma unroll
    for (int from = 0; from < 16; from++)
      row += __builtin_amdgcn_ds_bpermute((from + (lane & ~63u)) << 2, row) * 0x9e3779b9u >> 7;
  out[0] = row;
  // The last lane comes from inside a run that has ended before it.
  u32 chosen = __builtin_amdgcn_ds_bpermute((lane & ~63u) << 2, in[1]), address = chosen << 2;
  for (int from = 1; from < 4; from++) row = __builtin_amdgcn_ds_bpermute((from + (lane & ~63u)) << 2, row);
  out[1] = row + __builtin_amdgcn_ds_bpermute(address, all[2]);
}
