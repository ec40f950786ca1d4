// An array is withheld for a better home only where the compile goes on to place it.
// DEFINE: %{remarks} = %opencl %lift -O3 -Rpass=wavelift -c %s -o %t.o 2>&1
// RUN: %{remarks} -flto | FileCheck %s
// RUN: %{remarks} -flto=thin | FileCheck %s --check-prefix=THIN
// CHECK: (64 bytes) in kernel 'k' moves to LDS
// THIN: (64 bytes) in kernel 'k' moves to registers: LLVM's own pass makes it a vector
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *restrict out, global const uint *restrict in, uint n) {
  uint x = __builtin_amdgcn_workitem_id_x(), bins[16] = {0}, r = in[x];
  for (uint i = 0; i < 8 * n; i++) r = r * 1664525 + 1013904223, bins[r >> 28]++;
  out[x] = bins[x % 16];
}
