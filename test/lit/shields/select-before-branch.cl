// The median by rank. The sum of comparisons is made in the vector unit, though it is uniform.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 8
// RUN: %if llvm-22 %{ %opencl %lift %without=branch-scc -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64 --seeds 8 %}
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint r = in[8];
  int a[4];
  for (int i = 0; i < 4; i++) a[i] = in[(r & 15) + i];
  for (int i = 0; i < 4; i++) {
    int rank = 0;
    for (int j = 0; j < 4; j++) rank += a[j] < a[i] || (a[j] == a[i] && j < i);
    if (rank == 2) { r += a[i]; break; }
  }
  out[__builtin_amdgcn_workitem_id_x()] = r + a[2];
}
