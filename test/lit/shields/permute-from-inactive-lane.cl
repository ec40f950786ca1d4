// A permute from a lane that has left gives 0, also if its value or its lane is uniform.
// REQUIRES: llvm-from-21
// RUN: %opencl %lift -O3 -Rpass=wavelift %s -o %t.hsaco 2>&1 | FileCheck %s
// RUN: %opencl %unoptimised %s -o %t.input.ll && %emulator check %t.input.ll %t.hsaco --seeds 8
// RUN: %opencl %lift %without=uniform-permute -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --seeds 8
// CHECK: 'k' is changed, as LLVM can mishandle a permute with a uniform operand
static uint from_lane(uint lane, uint value) { return __builtin_amdgcn_ds_bpermute(lane << 2, value); }

kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x(), word = in[16 * x], lane = in[16 * x + 1] % 32;
  if (word & 1) return;
  out[16 * x] = __builtin_amdgcn_ds_bpermute(lane << 2, 7);
  out[16 * x + 1] = __builtin_amdgcn_ds_bpermute(12, word);
  out[16 * x + 2] = from_lane(lane, 9);
  out[16 * x + 3] = from_lane(5, word);
  out[16 * x + 4] = from_lane(lane, __builtin_amdgcn_readfirstlane(word));
  out[16 * x + 5] = from_lane(__builtin_amdgcn_workgroup_id_x(), word);
  // These lanes are constants only once the loop is unrolled.
  for (uint i = 0; i < 4; i++) out[16 * x + 6 + i] = from_lane(i + 1, word);
}
