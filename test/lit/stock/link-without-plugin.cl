// An object that stock LLVM would get wrong stays out of its reach at a link that has no plugin.
// RUN: %opencl %lift -O3 -flto -c %s -o %t.o
// RUN: %opencl -O3 -flto %t.o -o %t.hsaco
// RUN: %kernels %t.hsaco | FileCheck %s
// RUN: %opencl -O3 %s -o %t.stock && %kernels %t.stock | FileCheck %s --check-prefix=STOCK
// CHECK: k scratch={{[1-9][0-9]*}} lds=256{{$}}
// STOCK: k scratch=0 lds=1536

// The kernel finds its LDS by address, and the atomic operation keeps `a` in scratch.
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *out, global const uint *in) {
  local uint tile[64];
  uint x = __builtin_amdgcn_workitem_id_x();
  struct { uint words[4]; float sum; } a = {{x}, in[0]};
  ((volatile local uint *)tile)[x] = in[x];
  __atomic_fetch_add(&a.words[in[x] % 4], 1, __ATOMIC_RELAXED);
  out[x] = a.words[in[x + 1] % 4] + a.sum + *(volatile local uint *)(ulong)(4 * x);
}
