// `found` joins a divergent exit with a uniform one, so its sum over the wave does not fold.
// REQUIRES: llvm-from-22
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  uint count = in[0] % 3 + 1, found = 0;
  for (uint i = 0; i < count; i++)
    if (in[lane * 16 + i] & 1) { found = 1; break; }
  out[lane * 16] = __builtin_amdgcn_wave_reduce_add_u32(found, 0);
}
