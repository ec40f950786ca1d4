// Under GlobalISel, each lane keeps the trip in which it left, also once the loop is unrolled.
// RUN: %opencl -mcpu=gfx1100 %unoptimised %s -o %t.input.ll
// RUN: %opencl -mcpu=gfx1100 %lift -O3 -mllvm -global-isel %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16, found = 0, at = 0;
  for (; at < 3; at++) {
    if ((in[x + at] & 7) == 5) {
      out[x] = at;
      return;
    }
    if ((in[x + at] & 3) == 1) {
      found = 1;
      break;
    }
  }
  out[x] = in[x] * 5 + at + found;
}
