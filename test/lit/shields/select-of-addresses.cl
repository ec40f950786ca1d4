// Half of a global's address is a constant that no folder can turn into a number.
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -c %s -o %t.o
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -emit-llvm -S %s -o - | FileCheck %s
// RUN: %fails %opencl %lift %without=select-cast,address-halves -mllvm -wavelift-goal=no-scratch -O3 -c %s -o %t.o
// CHECK-LABEL: define {{.*}} @k(
// CHECK:       [[HIGH:%.*]] = uitofp i32 {{.*}}@table{{.*}}, i32 1) to float
// CHECK-NEXT:  [[LOW:%.*]] = uitofp i32 {{.*}}@table{{.*}}, i32 0) to float
// CHECK-NEXT:  select i1 %{{.*}}, float [[HIGH]], float [[LOW]]
constant int table[4] = {1, 2, 3, 4};
kernel void k(global float *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  union { constant int *p; uint w[2]; } v;
  v.p = table;
  out[x] = (float)v.w[in[x] % 2] + 3;
}
