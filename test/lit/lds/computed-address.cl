// The kernel finds its only LDS variable at address 0, by a computed number. No pool takes that place.
// RUN: %opencl %lift -O3 -S %s -o - | FileCheck %s
// RUN: %opencl %lift -O3 -mllvm -wavelift-goal=no-scratch -S %s -o - | FileCheck %s
// RUN: %opencl %lift -O3 '-DADDRESS=(uint *)(ulong)(in[1] & 4) + x' -cl-std=CL2.0 -S %s -o - | FileCheck %s
// CHECK: .group_segment_fixed_size: 256{{$}}
#ifndef ADDRESS
#define ADDRESS (ulong)(4 * x)
#endif
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *out, global const uint *in) {
  local uint tile[64];
  uint x = __builtin_amdgcn_workitem_id_x(), bins[16] = {0};
  ((volatile local uint *)tile)[x] = in[x];
  for (uint i = 0, n = 40 + in[0] % 8; i < n; i++) bins[in[i + x] % 16]++;
  out[x] = bins[in[x] % 16] + *(volatile local uint *)(ADDRESS);
}
