// Each lane must keep the fill of its own last trip, which is uniform inside the loop.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -O1 %s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
// RUN: %if llvm-22 %{ %opencl %lift %without=value-after-loop -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -O1 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 %}
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), a[6];
  __builtin_memcpy(a, in + x * 8, sizeof a);
  for (uint i = 0, end = in[x * 8 + 4] & 3; i < end; i++) __builtin_memset(a + 3, i, 6);
  out[x] = a[in[x] % 6];
}
