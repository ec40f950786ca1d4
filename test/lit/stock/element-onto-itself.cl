// A store that changes nothing leaves stock LLVM with a placeholder that it has erased.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 2
// RUN: %opencl -DTHROUGH %unoptimised %s -o %t.input.ll
// RUN: %opencl -DTHROUGH %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 2
static void copy(uint *to, const uint *from) { *to = *from; }
#ifdef THROUGH
#define assign(to, from) copy(&t[m], from), copy(to, &t[m])
#else
#define assign copy
#endif

kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16, a[8], i = in[8] % 8, j = in[9] % 8;
  uint t[4], m = in[7] % 4;
  for (int r = 0; r < in[0] % 4; r++)
    for (int n = 0; n < 4; n++) t[n] = in[x + n + r];
  for (int n = 0; n < 8; n++) a[n] = in[x + n];
  if (in[x + 8] & 1) {
    assign(&a[i], &a[i]);
    if (in[x + 9] & 1) {
      assign(&a[j], &a[j]);
      if (in[x + 10] & 1) out[x] = a[in[10] % 8];
    }
  }
}
