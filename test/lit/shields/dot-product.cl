// Products of bytes are summed through other operations, in 64 bits, and from different dwords.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %opencl %lift %without=dot-product -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 4 %}
#define BYTE(word, n) ((word) >> 8 * (n) & 255)

kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16, a = in[x], b = in[x + 1], c = in[x + 2];
  ulong w = ((global const ulong *)(in + x))[2];
  uchar16 p = ((global const uchar16 *)(in + x))[2];
  out[x] = (BYTE(a, 0) * BYTE(b, 1) ^ c) + BYTE(a, 2) * BYTE(b, 0);
  out[x + 2] = __builtin_elementwise_min(BYTE(a, 1) * BYTE(c, 1), b) + BYTE(a, 3) * BYTE(c, 2);
  out[x + 4] = (BYTE(b, 3) * BYTE(c, 0) | a) - 9 + BYTE(b, 2) * BYTE(c, 3);
  out[x + 6] = (w + (ulong)p[0] * p[1] + (ulong)p[2] * p[3]) >> 32;
  out[x + 8] = (uchar)(w >> 40) * p[7] + (uchar)(w >> 48) * (uchar)(w >> 8) + p[11] * BYTE(a, 0);
}
