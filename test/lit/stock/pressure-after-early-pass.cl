// A kernel gets its Pressure remark, also if the early pass takes its only array.
// RUN: %opencl %lift -O3 -Rpass-analysis=wavelift -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: 'k' is estimated to need {{[0-9]+}} vector registers
kernel void k(global uint *d, uint n) { uint a[4] = {d[0], d[1], d[2], d[3]}; a[n & 3] = 1; d[__builtin_amdgcn_workitem_id_x()] = a[d[9] & 3]; }
