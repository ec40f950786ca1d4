// On gfx11, a uniform half keeps its value when it shares a dword with a divergent one.
// The limit keeps the array from LLVM's early pass.
// RUN: %opencl -mcpu=gfx1100 -O3 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %opencl -mcpu=gfx1100 -O3 %lift -mllvm -wavelift-goal=no-scratch -mllvm -amdgpu-promote-alloca-to-vector-limit=64 -mllvm -disable-promote-alloca-to-lds -Rpass=wavelift %s -o %t.hsaco 2>&1 | FileCheck %s
// RUN: %emulator check %t.bc %t.hsaco --shape 64
// RUN: %opencl -mcpu=gfx1100 -O3 %lift %without=frozen-half -mllvm -wavelift-goal=no-scratch -mllvm -amdgpu-promote-alloca-to-vector-limit=64 -mllvm -disable-promote-alloca-to-lds %s -o %t.bare
// RUN: %if llvm-22 %{ not %emulator check %t.bc %t.bare --shape 64 %}
// CHECK: in kernel 'k' moves to registers
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), s = in[x * 16];
  __attribute__((annotate("wavelift-home=registers"))) _Float16 a[6] = {s & 63, 65.0f, in[15] & 63, in[x * 16 + 10] & 63, 5.0f, 4.0f};
  out[x * 16] = __builtin_astype(a[s % 6], ushort);
}
