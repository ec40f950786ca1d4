// Thousands of LDS accesses in one block would take the back end's schedulers quadratic time.
// The limit keeps the arrays from LLVM's early pass.
// DEFINE: %{compile} = %opencl %lift -O3 -S -emit-llvm -mllvm -amdgpu-promote-alloca-to-vector-limit=65536
// RUN: %{compile} -Rpass=wavelift -DALL=TEN %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=FEW
// RUN: %{compile} -Rpass=wavelift -DALL=EIGHTY %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=MANY
// FEW-COUNT-8: moves to LDS
// MANY-COUNT-80: to registers
#define ONE { uint a[12]; for (int i = 0; i < 12; i++) a[i] = in[x + i * 64] ^ s; a[s % 12] += __COUNTER__; s += a[(s >> 8) % 12]; }
#define TEN ONE ONE ONE ONE ONE ONE ONE ONE ONE ONE
#define EIGHTY TEN TEN TEN TEN TEN TEN TEN TEN
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x(), s = in[x];
  ALL
  out[x] = s;
}
