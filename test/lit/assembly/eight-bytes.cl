// Eight bytes are one integer, in which a shift finds a byte.
// Before LLVM 22, `copied` pays for the shield that keeps its load whole.
// RUN: %if llvm-from-22 %{ %wavelift compare --plugin %plugin --clang %clang --mcpu gfx942 --fail-on-regression %s %}
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 -emit-llvm -S %s -o %t.ll && %same_as --kernel k %t.input.ll %t.ll
// RUN: llc %t.ll -o - | FileCheck %s
// CHECK-LABEL: {{^}}k:
// CHECK-NOT: v_cndmask
// CHECK: v_lshrrev_b64
kernel void k(global uint *out, global const uint *in) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  uchar a[8];
  for (int i = 0; i < 8; i++) a[i] = in[lane * 8 + i];
  a[in[lane] % 8] = 1;
  out[lane] = a[in[lane + 1] % 8];
}

kernel void copied(global uint *out, global const uint4 *in, global const uint *at) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  __attribute__((aligned(16))) uint a[4];
  *(uint4 *)a = in[lane];
  out[lane] = a[at[lane] & 3];
}
