// One side of the select comes from the withheld array, and the other from a copy of a constant.
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -emit-llvm -S %s -o %t.ll
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %same_as %t.input.ll %t.ll
// RUN: FileCheck %s --implicit-check-not='= alloca' < %t.ll
// RUN: %if llvm-from-22 %{ %fails %opencl %lift %without=constant-copy -mllvm -wavelift-goal=no-scratch -O3 -fverify-intermediate-code -c %s -o %t.o %}
// CHECK: define {{.*}} @k(
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  uint first[4] = {6, 77, 10, 9}, second[4] = {11, 12, 9, 55};
  private const uint *rows[2];
  // With this fill, stock LLVM would get the array wrong.
  __builtin_memset(rows, 1, sizeof rows);
  rows[0] = first;
  rows[in[0] & 1] = first + 1;
  rows[1] = second + 2;
  out[x] = rows[__builtin_elementwise_min(in[1] & 15, 1u)][in[x] % 2];
}
