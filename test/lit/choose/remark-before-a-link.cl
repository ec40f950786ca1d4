// Asking for remarks compiles a copy with code that only the link will remove. That fails in silence.
// RUN: %opencl %lift -O3 -flto -Rpass-missed=wavelift -c %s -o %t.o 2>&1 | count 0
// RUN: llvm-dis %t.o -o - | FileCheck %s
// CHECK: call i32 @llvm.amdgcn.permlane16
bool is_rdna(void); // defined in another file: `return false`
uint permlane16(uint, uint, uint, uint, bool, bool) __asm("llvm.amdgcn.permlane16.i32");
__attribute__((amdgpu_flat_work_group_size(1, 1024)))
kernel void k(global uint16 *data) {
  uint x = __builtin_amdgcn_workitem_id_x();
  uint16 v[9];
#pragma unroll
  for (int i = 0; i < 9; i++) v[i] = data[i * 1024 + x];
  if (is_rdna()) v[0].x = permlane16(x, x, 1, 2, 0, 0);
#pragma unroll
  for (int i = 0; i < 9; i++) data[i * 1024 + x] = v[i] * v[8 - i].s1023456789abcdef;
}
