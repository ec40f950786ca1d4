// A trial never trades a pin for cheaper code. Left free, this array goes to LDS.
// DEFINE: %{compile} = %opencl %lift -O3 -mcpu=gfx1100 -Werror -mllvm -wavelift-trial-codegen %s -o %t
// RUN: %{compile} -DPIN= && %kernels %t | FileCheck %s --check-prefix=FREE
// RUN: %{compile} -DPIN='HOME("registers")' && %kernels %t | FileCheck %s --check-prefix=REGISTERS
// RUN: %{compile} -DPIN='HOME("scratch")' && %kernels %t | FileCheck %s --check-prefix=SCRATCH
// FREE:      k scratch=0 lds={{[1-9]}}
// REGISTERS: k scratch=0 lds=0
// SCRATCH:   k scratch={{[1-9][0-9]*}} lds=0

#define HOME(home) __attribute__((annotate("wavelift-home=" home)))

kernel void k(global uint *data, uint n) {
  PIN uint a[16] = {0};
  uint lane = __builtin_amdgcn_workitem_id_x();
  for (uint i = 0; i < n; i++)
    a[data[lane + i] % 16] += i;
  data[lane] = a[lane % 16];
}
