// A small kernel's plan is compiled unasked, and is dropped if it loses in either scenario.
// Whether the second form loses depends on the scalar code of LLVM 22.
// REQUIRES: llvm-from-22
// RUN: %opencl %lift -O3 -Rpass-analysis=wavelift -fno-caret-diagnostics -S %s -o %t.s 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=ASM < %t.s
// RUN: %opencl %lift -O3 -S %s -o - -DTERM=lane | FileCheck %s --check-prefix=LOSES
// CHECK: a plan for 'k' is forecast to take 0.{{[0-9]+}} {{.*}}; compiled, it is modelled at 0.
// ASM:   ; ScratchSize: 0

// Here the scalar unit is the busiest, and indexing registers adds to its work.
// LOSES: ; ScratchSize: 16{{[0-9]}}
#ifndef TERM
#define TERM out[i * 256 + lane]
#endif

kernel void k(global uint *out, uint n) {
  struct { uint count; float sum; } bins[20] = {};
  uint lane = __builtin_amdgcn_workitem_id_x();
#pragma nounroll
  for (uint i = 0; i < n; i++) {
    bins[i * i % 20].count += TERM;
    bins[i % 20].sum += i;
  }
  out[lane] = bins[n % 20].sum * bins[n % 20].count;
}
