// A write to a vector of two goes to the right element, though its uniform index is one bit.
// RUN: %opencl %lift -O3 -Rpass=wavelift %s -o %t.hsaco 2> %t.remarks
// RUN: %if !llvm-from-23 %{ FileCheck %s < %t.remarks %}
// RUN: %opencl %unoptimised %s -o %t.input.ll && %emulator check %t.input.ll %t.hsaco --seeds 8
// RUN: %if llvm-22 %{ %opencl %lift %without=one-bit-index -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --seeds 8 %}
// CHECK: 'k' is changed, as LLVM can mishandle a write to a vector whose index is one bit
global uint values[4] = {9, 3, 4, 5};

kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  global const uint *rows[2] = {in + 16 * x, in + 16 * x + 1};
  rows[in[10] % 2] = values + 1;
  rows[0] = values + (in[16 * x + 8] & 1);
  rows[in[12] % 2] = values;
  out[16 * x] = rows[in[16 * x] & 1][rows[in[9] & 1][in[16 * x + 5] % 2] % 2];
}
