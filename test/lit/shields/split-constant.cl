// clang writes {7, 9} as one i64. Its halves must be numbers, not constant expressions.
// The limit keeps the array from LLVM's early pass.
// DEFINE: %{lift} = %lift -mllvm -wavelift-goal=no-scratch -mllvm -amdgpu-promote-alloca-to-vector-limit=64
// RUN: %opencl %{lift} -O3 -c %s -o %t.o
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %{lift} -O3 -emit-llvm -S %s -o %t.ll && %same_as %t.input.ll %t.ll
// LLVM 19's own late pass takes it.
// RUN: %if !llvm-19 %{ FileCheck %s < %t.ll %}
// CHECK: select i1 %{{.*}}, i32 5, i32 9
kernel void k(global long *out, global const int *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  int a[2] = {7, 9};
  a[in[x] & 1] = 5;
  out[x] = (long)a[1] * 1000003;
}
