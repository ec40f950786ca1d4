// An address in scratch gets into a vector of pointers by a legal move.
// RUN: %opencl -O3 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %opencl -O3 %lift -fplugin=%plugin -mllvm -wavelift-goal=no-scratch %s -o %t.hsaco
// RUN: %emulator check %t.bc %t.hsaco --shape 8
kernel __attribute__((amdgpu_flat_work_group_size(1, 8)))
void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), s = in[x * 16];
  uint cells[4] = {s, x, in[1], 7};
  private uint *table[4];
  for (int j = 0; j < 4; j++) table[j] = cells + 1;
  out[x * 16 + 6] = table[s & 3][s & 1] << 1;
  table[__builtin_elementwise_min(in[7] & 15, 3u)] = cells + 2;
  out[x * 16 + 6] = table[s & 3][1 - (in[x * 16 + 11] & 1)];
}
