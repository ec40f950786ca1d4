// The assembly takes registers that the IR does not show. The prediction puts the array in registers
// and spills; the trial sees that, and leaves it.
// DEFINE: %{compile} = %opencl %lift -O3 -mcpu=gfx1100 -mllvm -disable-promote-alloca-to-lds -S %s -o -
// RUN: %opencl -O3 -mcpu=gfx1100 -emit-llvm -S %s -o - | %to_registers | llc | FileCheck %s --check-prefix=PREDICTED
// RUN: %{compile} | FileCheck %s --check-prefix=TRIED
// RUN: %{compile} -mllvm -wavelift-trial-codegen | FileCheck %s --check-prefix=TRIED
// RUN: %{compile} -mllvm -wavelift-trial-codegen -g | FileCheck %s --check-prefix=TRIED
// PREDICTED: .vgpr_spill_count: {{[1-9]}}
// TRIED:     .vgpr_spill_count: 0

#define TEN(prefix) #prefix "0", #prefix "1", #prefix "2", #prefix "3", #prefix "4", \
                    #prefix "5", #prefix "6", #prefix "7", #prefix "8", #prefix "9"

kernel __attribute__((amdgpu_num_vgpr(100))) void k(global uint *data, uint n) {
  struct { uint word; } a[32];
  uint lane = __builtin_amdgcn_workitem_id_x();
  for (uint i = 0; i < n; i++) {
    a[i % 32].word = a[i * 5 % 32].word + lane;
    __asm__ volatile("" ::: TEN(v2), TEN(v3), TEN(v4), TEN(v5), TEN(v6), TEN(v7), TEN(v8), TEN(v9));
  }
  data[lane] = a[n % 32].word;
}
