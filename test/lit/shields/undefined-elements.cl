// The table folds to one address, so only two cells are written. Stock's late pass makes them a vector.
// RUN: %opencl -mcpu=gfx1100 %unoptimised %s -o %t.input.ll
// RUN: %opencl -mcpu=gfx1100 %lift -O3 -mllvm -verify-machineinstrs %s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %fails %opencl -mcpu=gfx1100 %lift %without=undefined-element -O3 -mllvm -verify-machineinstrs -c %s -o %t.o %}
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), s = in[x * 16], cells[4] = {s, x, in[1], 7};
  private uint *table[8];
  for (int j = 0; j < 8; j++) table[j] = cells + 1;
  if (in[x * 16 + 9] & 1) out[x * 16] = table[in[2] % 8][s & 1] << 1;
  out[x * 16 + 1] = table[0][s & 1] << 1;
  out[x * 16 + 7] = table[in[10] % 8][1 - (in[x * 16 + 11] & 1)];
}
