// A lane's own bytes are packed above uniform ones.
// RUN: %opencl -mcpu=gfx1100 %unoptimised %s -o %t.input.ll
// RUN: %opencl -mcpu=gfx1100 %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 32 --seeds 4
// RUN: %if llvm-23 %{ %opencl -mcpu=gfx1100 %lift %without=high-half -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 32 --seeds 4 %}
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16, same = in[0], own = in[x + 1] >> 24;
  out[x] = as_uint((uchar4)(7, same, own, own));
}
