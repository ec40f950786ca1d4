// Stock LLVM would get the array of two types wrong. The bytes still get its own layout in LDS.
// RUN: %opencl %lift -O3 -Rpass=wavelift -S %s -o %t.s 2>&1 | FileCheck %s && FileCheck %s --check-prefix=CODE < %t.s
// RUN: %opencl %unoptimised %s -o %t.input.ll && %opencl %lift -O3 %s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --shape 8x1x1 --seeds 2
// CHECK: (24 bytes) in kernel 'k' is kept from LLVM's own pass
// CHECK: (57 bytes) in kernel 'k' is left to LLVM's own pass, which should move it to LDS
// CODE: .private_segment_fixed_size: 0
__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x(), r = in[16 * x], words[6] = {r, x, in[1], 7, r, x};
  ((private ushort2 *)words)[in[2] % 6] = (ushort2)(x, r);
  struct { uchar bytes[56], last; } stack;
  uint depth = 0;
  stack.last = stack.bytes[0] = x;
  for (uint step = 0; step < 22 + (in[5] & 3); step++) {
    r = r * 1664525 + 1013904223 + stack.bytes[depth];
    if (r >> 31) stack.bytes[++depth] = r;
  }
  out[16 * x] = r + stack.last + words[in[3] % 6];
}
