// opt's target machine is at -O0. A trial must still judge optimised code, as llc will make it.
// RUN: %opencl -O3 -Xclang -disable-llvm-passes -mcpu=gfx942 -emit-llvm -S %s -o %t.ll
// RUN: %opencl %lift -O3 -mcpu=gfx942 -Rpass-analysis=wavelift -S %s -o %t.s 2> %t.both
// RUN: %opt -mcpu=gfx942 -passes='default<O3>' -pass-remarks-analysis=wavelift -disable-output %t.ll 2>> %t.both
// RUN: FileCheck %s < %t.both
// CHECK: compiled, it is modelled at [[RATIO:0\.[0-9]+]] (
// CHECK: remark: <unknown>{{.*}} compiled, it is modelled at [[RATIO]] (

kernel void k(global uint *data, uint n) {
  uint sums[48] = {0}, lane = __builtin_amdgcn_workitem_id_x();
#pragma nounroll
  for (uint i = 0; i < n; i++) sums[data[i] % 48] += lane;
  data[lane] = sums[n % 48];
}
