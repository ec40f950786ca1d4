// Under GlobalISel, a ballot survives a mask of the active lanes, just after lanes have reconverged.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -Os -mllvm -global-isel %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 4
// RUN: %if llvm-22 %{ %opencl %lift %without=masked-ballot -Os -mllvm -global-isel %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 4 %}
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  bool is_found = false;
#pragma nounroll
  for (uint i = 0; i < in[0] % 3 + 1; i++)
    if ((in[x + i] & 6) == 2) {
      is_found = true;
      break;
    }
  out[x] = __builtin_amdgcn_read_exec_lo() & __builtin_amdgcn_ballot_w64(is_found);
}
