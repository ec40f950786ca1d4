// From LLVM 23, stock makes a vector of an array that is indexed by a count of bytes. So do we.
// REQUIRES: llvm-from-23
// RUN: %opencl %lift -O3 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=alloca
// CHECK: insertelement <4 x i32>
kernel void k(global uint *out, global const uint *in) {
  uint a[4] = {in[0], in[1], in[2], in[3]};
#pragma nounroll
  for (uint i = 0; i < in[4]; i++) *(uint *)((char *)a + (a[1] & 1 ? 0 : 12)) ^= a[in[i] % 4];
  out[0] = a[in[5] % 4];
}
