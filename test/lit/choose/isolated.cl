// A trial goes to the end of the code generator, whatever the host's options say.
// DEFINE: %{compile} = %opencl %lift -O3 -Rpass-analysis=wavelift -S %s
// RUN: %{compile} -o %t.mir -mllvm -stop-before=amdgpu-isel 2>&1 | FileCheck %s
// RUN: grep 'amdgpu_kernel void @k' %t.mir
// CHECK: compiled, it is modelled at 0.

// The assembly for other loaders lacks the figures, so there the forecast decides.
// RUN: %{compile} -o - --target=amdgcn-amd-amdpal 2>&1 | FileCheck %s --check-prefix=UNTRIED --implicit-check-not='a plan for'
// RUN: %{compile} -o - --target=amdgcn-mesa-mesa3d 2>&1 | FileCheck %s --check-prefix=UNTRIED --implicit-check-not='a plan for'
// UNTRIED: ; ScratchSize: 0

// A trial drops the values of a large table from its own copy only.
// RUN: %{compile} -o - 2>/dev/null | FileCheck %s --check-prefix=TABLE
// TABLE:      {{^}}table:
// TABLE-NEXT: .long 7
constant uint table[5000] = {7, [4999] = 9};

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global uint *data, uint n) {
  uint bins[36] = {0}, lane = __builtin_amdgcn_workitem_id_x();
  for (uint i = 0; i < n; i++) bins[table[data[i * 64 + lane]] % 36] += i;
  data[lane] = bins[data[lane] % 36];
}
