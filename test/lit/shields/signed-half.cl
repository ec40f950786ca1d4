// A 16-bit number is shifted with its sign, and then widened with zeros.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %opencl %lift %without=signed-half -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 4 %}
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16, a = in[x], b = in[x + 1];
  out[x] = b + (ushort)((short)a >> 8);
  out[x + 2] = b ^ (ushort)((short)(a >> 16) / 256);
}
