// Without its shield, the back end cannot compile the plan that the forecast is sure of. The trial
// fails, so another plan is taken.
// REQUIRES: llvm-22
// DEFINE: %{compile} = %opencl %lift -O3 -mcpu=gfx1030 -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -S %s -o -
// RUN: %{compile} | FileCheck %s --check-prefixes=CHECK,SHIELDED
// RUN: %{compile} -mllvm -wavelift-skip-shield=shifted-read | FileCheck %s --implicit-check-not=v_movrels
// SHIELDED: v_movrels
// CHECK:    ; ScratchSize: 0
kernel void k(global int *out, global const uint *in, uint i) {
  uint x = __builtin_amdgcn_workitem_id_x();
  int a[10];
  for (int j = 0; j < 10; j++)
    a[j] = in[j * 64 + x];
  __builtin_memcpy(a + in[0], in + x * 4, 12);
  out[x] = a[i] << 16;
}
