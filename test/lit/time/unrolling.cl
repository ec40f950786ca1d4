// A loop of unknown length takes as long rolled as it does unrolled or vectorised, with a remainder.

// DEFINE: %{run} = %two-sides %s --mcpu gfx942 -- -nogpulib
// RUN: %{run} '-DHOW=unroll_count(4)' | FileCheck %s
// RUN: %{run} '-DHOW=unroll_count(16)' | FileCheck %s
// RUN: %{run} '-DHOW=vectorize_width(4) interleave_count(1) unroll(disable)' | FileCheck %s

// The sides differ, but not in time.
// CHECK: uniform_bound {{.*}} →
// CHECK: 0 helped, 0 hurt

#define PRAGMA(text) _Pragma(#text)
#define LOOP(how) PRAGMA(clang loop how)
#ifndef SECOND_SIDE
#undef HOW
#define HOW unroll(disable) vectorize(disable)
#endif

kernel void uniform_bound(global uint *out, uint n) {
  uint lane = __builtin_amdgcn_workitem_id_x(), sum = 0;
  LOOP(HOW)
  for (uint i = 0; i < n; i++) {
    uint x = lane ^ i;
#pragma unroll
    for (int round = 0; round < 16; round++) x = (x * x) ^ (x >> 3);
    sum += x;
  }
  out[lane] = sum;
}
