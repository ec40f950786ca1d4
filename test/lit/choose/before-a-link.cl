// The link will fold away a call that this processor lacks, so each trial fails, and the forecast decides.
// RUN: %opencl %lift -O3 -flto -Rpass-missed=wavelift -S %s -o - 2>&1 | FileCheck %s
// CHECK: call {{.*}} @llvm.amdgcn.permlane16
extern constant int isa;
uint pl(uint, uint, uint, uint, bool, bool) __asm("llvm.amdgcn.permlane16.i32");
__attribute__((amdgpu_flat_work_group_size(1,256)))
kernel void k(global float *out, global const float *in, global const int *idx, int n) {
  uint x = __builtin_amdgcn_workitem_id_x();
  float a[40], s = 0;
  for (int i = 0; i < 40; i++) a[i] = in[i * 64 + x];
  for (int i = 0; i < n; i++) { int j = idx[i * 64 + x]; s += a[j]; a[j] = s; }
  if (isa >= 10000) s += pl(s, s, 1, 2, 0, 0);
  out[x] = s;
}
