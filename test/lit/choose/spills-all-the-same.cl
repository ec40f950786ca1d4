// The assembly takes registers that the IR does not show, so the array would only be spilled.
// RUN: %opencl %lift -O3 -mcpu=gfx1100 -mllvm -disable-promote-alloca-to-lds -mllvm -wavelift-goal=no-scratch \
// RUN:   -Rpass-missed=wavelift -S %s -o - 2>&1 | FileCheck %s
// CHECK: stays in scratch: a trial with it moved is no better
// CHECK: .vgpr_spill_count: 0

#define TEN(prefix) #prefix "0", #prefix "1", #prefix "2", #prefix "3", #prefix "4", \
                    #prefix "5", #prefix "6", #prefix "7", #prefix "8", #prefix "9"

kernel __attribute__((amdgpu_num_vgpr(100))) void k(global uint *data, uint n) {
  uint a[64], lane = __builtin_amdgcn_workitem_id_x();
  for (uint i = 0; i < n; i++) {
    a[i % 64] = a[i * 5 % 64] + lane;
    __asm__ volatile("" ::: TEN(v2), TEN(v3), TEN(v4), TEN(v5), TEN(v6), TEN(v7), TEN(v8), TEN(v9));
  }
  data[lane] = a[n % 64];
}
