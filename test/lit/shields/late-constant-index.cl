// The work-group is one row, so the index becomes 0, but only in the machine code.
// RUN: %opencl %lift -O3 -mcpu=gfx90a -c %s -o %t.o
// RUN: %opencl %lift -O3 -mcpu=gfx906 -c %s -o %t.o
// RUN: %opencl %lift -O1 -c %s -o %t.o
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 -mllvm -amdgpu-internalize-symbols -emit-llvm -S %s -o %t.ll && %same_as --shape 256 --synthetic %t.input.ll %t.ll

// The index that comes from memory needs no shield.
// RUN: %if !llvm-from-23 %{ FileCheck %s --implicit-check-not=' asm ' < %t.ll %}
// CHECK: [[INDEX:%.*]] = {{.*}}call i32 asm "", "=s,0"
// CHECK: extractelement <32 x i32> %{{.*}}, i32 [[INDEX]]
struct rows { uint sums[24]; ulong total; };

__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void k(global uint *out, global const uint *in) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  struct rows r;
  for (int i = 0; i < 24; i++) r.sums[i] = in[lane * 24 + i];
  r.total = in[lane];
  r.sums[in[0] % 24] += 7;
  uint row = __builtin_amdgcn_readfirstlane(__builtin_amdgcn_workitem_id_y());
  out[lane] = r.sums[row] + r.total;
}
