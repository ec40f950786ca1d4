// A loop makes as many trips in a callee that reads its bound from scratch as it does inlined, where
// the bound is in a scalar register.

// LLVM 19 gives the inlined loop two entries, which is a known limit of the estimate.
// UNSUPPORTED: llvm-19
// RUN: %two-sides %s --mcpu gfx942 -- -nogpulib | FileCheck %s
// RUN: %two-sides %s --mcpu gfx1100 -- -nogpulib | FileCheck %s
// CHECK: {{^ *k [1-9][0-9]*}} → 0 {{.*}} {{[-+]?[0-4]}}% 256

#ifdef SECOND_SIDE
#define HELPER __attribute__((always_inline))
#else
#define HELPER __attribute__((noinline))
#endif

HELPER uint stir(const private uint *settings, uint x) {
#pragma nounroll
  for (uint i = 0; i < 20 * settings[0]; i++) {
    if (settings[1] > 1000) x = x / (i + 1) + x % (i + 3);
#pragma unroll
    for (int round = 0; round < 32; round++) x = (x * x) ^ (x >> 3);
  }
  return x;
}

kernel void k(global uint *out, uint n, uint mode) {
  uint lane = __builtin_amdgcn_workitem_id_x(), settings[2] = {n, mode};
  out[lane] = stir(settings, lane);
}
