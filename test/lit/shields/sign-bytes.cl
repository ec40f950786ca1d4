// Bytes of the sign reach an `or`, a vector of bytes and a dot product.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %opencl %lift %without=sign-bytes -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 4 %}
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16;
  global const ulong *wide = (global const ulong *)(in + x);
  out[x] = (int)in[x] >> 16 | in[x + 1] << 24;
  out[x + 1] = (int)in[x + 2] / 256 | in[x + 3] << 24;
  out[x + 2] = (uint)(short)(wide[2] >> 16) | in[x + 6] << 16;
  uint word = in[x + 7], sign = (uint)((int)word >> 16) >> 24;
  out[x + 4] = as_uint((uchar4)(word, word >> 16, word >> 8, sign));
  uint a = in[x + 8], b = in[x + 9];
  out[x + 6] = ((uint)(short)(wide[5] >> 16) >> 24) * (a & 255) + (b >> 24) * (a >> 8 & 255);
}
