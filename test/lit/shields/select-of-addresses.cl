// Half of a global's address is a constant that no folder can turn into a number.
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -c %s -o %t.o
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -S %s -o - | FileCheck %s
// CHECK: v_cvt_f32_u32
// CHECK: ScratchSize: 0
constant int table[4] = {1, 2, 3, 4};
kernel void k(global float *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  union { constant int *p; uint w[2]; } v;
  v.p = table;
  out[x] = (float)v.w[in[x] % 2] + 3;
}
