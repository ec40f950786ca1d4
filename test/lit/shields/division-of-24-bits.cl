// Each dividend lies just below a multiple of its divisor, where a float's quotient is rounded up.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
// RUN: %if llvm-22 %{ %opencl %lift %without=float-division -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 2 %}
typedef uint Pair __attribute__((ext_vector_type(2)));

kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16;
  uint divisor = in[x] % 4096 + 1, dividend = (0xffffff / divisor * divisor - 1) & 0xffffff;
  out[x] = dividend / divisor;
  out[x + 1] = dividend % (divisor | 1);
  out[x + 2] = ((int)(dividend << 8) >> 8) / (int)divisor;
  out[x + 3] = ((ulong)in[x + 1] & 0xffffff) / divisor;
  Pair both = ((Pair){in[x + 2], dividend} & 0xffffff) / ((Pair){in[x + 3], divisor} & 0xfff | 1);
  out[x + 4] = both.x ^ both.y;
}
