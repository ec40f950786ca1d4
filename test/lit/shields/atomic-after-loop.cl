// The sum counts the lanes that found something, though LLVM takes `found` for uniform.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %opencl %lift %without=atomic-after-loop -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint lane = __builtin_amdgcn_workitem_id_x(), count = in[0] % 3 + 1, found = 1;
  for (uint i = 0; i < count; i++)
    if (in[lane * 16 + i] & 1) { found = 5; break; }
  __atomic_fetch_add(out, found, __ATOMIC_RELAXED);
}
