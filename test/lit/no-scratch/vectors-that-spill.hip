// Two vectors of 32 registers, with their copies, spill in the 128 that a kernel without bounds has.
// A trial sees that, and takes another plan.
// LLVM 21 spills with that one too, and the kernel is left as it is.
// From 23 every plan spills, and the kernel keeps less scratch than under stock LLVM, but some.
// UNSUPPORTED: llvm-21, llvm-from-23
// RUN: %clang -x hip --cuda-device-only -nogpuinc -nogpulib --offload-arch=gfx942 -O3 -S %s -o - %lift \
// RUN:   -Xclang -mllvm -Xclang -wavelift-goal=no-scratch | FileCheck %s
// CHECK: ; ScratchSize: 0
// CHECK: .vgpr_spill_count: 0
extern "C" __attribute__((global)) void paths(float *out, const float *in, int n, int m) {
  float all[30], row[20], sum = 0;
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  for (int i = 0; i < n; i++) row[i] = in[i * 64 + lane];
  for (int s = 0; s < m; s++)
    for (int i = s + 1; i < n; i++) all[s * n + i] = row[i] *= row[s] + in[i];
  for (int s = m * n; s > 0; s--) sum = sum * 0.5f + all[s];
  out[lane] = sum + row[m];
}
