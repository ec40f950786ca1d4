// Stock's vector of pointers folds to the one address, which frees its variable.
// RUN: %opencl %lift -O3 -S %s -o - | FileCheck %s
// CHECK: .private_segment_fixed_size: 0
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x(), cells[4] = {in[x], x, in[0], 7}, *rows[4], sum = 0;
  for (int i = 0; i < 4; i++) rows[i] = cells + 1;
  for (uint i = 0; i < in[1]; i++) sum = sum * 31 + in[x + i];
  out[x] = sum + rows[in[2] % 4][in[3] % 2];
}
