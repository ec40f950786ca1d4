// Work under a rare branch counts by its odds, and under a common one in full.

// LLVM 19 forgets the odds of a divergent branch.
// REQUIRES: llvm-from-20

// RUN: %two-sides %s --mcpu gfx1100 -- -nogpulib -DEXPECTED=0 | FileCheck %s -DHURT=0
// RUN: %two-sides %s --mcpu gfx1100 -- -nogpulib -DEXPECTED=1 | FileCheck %s -DHURT=1
// CHECK: 0 helped, [[HURT]] hurt

kernel void k(global uint *out, global const uint *in) {
  uint lane = __builtin_amdgcn_workitem_id_x(), x = in[lane];
#ifdef SECOND_SIDE
  if (__builtin_expect(x == 0, EXPECTED))
#pragma unroll
    for (int round = 0; round < 40; round++) x = (x * x + lane) ^ (x >> 3);
#endif
  out[lane] = x;
}
