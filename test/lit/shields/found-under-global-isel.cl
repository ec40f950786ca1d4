// Under GlobalISel, each lane keeps whether its own search has found something.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 -mllvm -global-isel %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %opencl %lift %without=divergent-phi -O3 -mllvm -global-isel %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 4 %}
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x() * 16, found = 0;
  for (uint i = 0, count = in[0] % 3 + 1; i < count; i++)
    if (in[x + i] & 1) {
      found = 1;
      break;
    }
  out[x] = in[found * 5 + 1];
}
