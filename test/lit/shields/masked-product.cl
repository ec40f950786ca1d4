// The product uses the masked factor, in a kernel without any array.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %opencl %lift %without=masked-factor -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 %}
kernel void k(global ulong *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  out[x] = (ulong)(in[x] & 0xffffff) * 1000003 + in[x + 64];
}
