// Two bytes from LDS share no register while one of them is still on its way.
// RUN: %opencl -mcpu=gfx1100 %unoptimised %s -o %t.input.ll
// RUN: %opencl -mcpu=gfx1100 %lift -O3 %s -o %t.hsaco -Rpass=wavelift 2>&1 | FileCheck %s
// RUN: %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
// RUN: %if llvm-21 %{ %opencl -mcpu=gfx1100 %lift %without=half-load -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 %}
// CHECK: moves to LDS
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint lane = __builtin_amdgcn_workitem_id_x(), word = in[lane];
  __attribute__((annotate("wavelift-home=lds"))) uchar a[4] = {1, 2, 3, 4};
  uchar first = a[word & 3], second = a[word >> 2 & 3];
  a[word >> 4 & 3] = first;
  a[word >> 6 & 3] = second;
  out[lane] = a[word >> 8 & 3];
}
