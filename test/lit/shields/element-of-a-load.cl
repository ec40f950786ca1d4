// Each lane gets the element of its own vector, though the array is only a copy of memory.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco -Rpass=wavelift 2>&1 | FileCheck %s
// RUN: %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
// CHECK: moves to registers
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  __attribute__((aligned(16))) uint a[4];
  *(uint4 *)a = ((global const uint4 *)in)[lane];
  out[lane] = a[in[lane] & 3];
}
