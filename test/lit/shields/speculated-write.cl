// LLVM lifts a write to its vector out of the branch that guards the index, which is then clamped.
// RUN: %opencl %lift -O3 -Rpass=wavelift %s -o %t.hsaco 2>&1 | FileCheck %s
// RUN: %opencl %unoptimised %s -o %t.input.ll && %emulator check %t.input.ll %t.hsaco --seeds 8
// RUN: %opencl %lift -O3 %without=lifted-write %s -o %t.bare
// RUN: not %emulator check %t.input.ll %t.bare --seeds 8
// CHECK: 'k' is changed, as LLVM can mishandle a write to a vector whose index may be out of range
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), at = in[0] % 24, value = in[16 * x + 1], a[16];
  for (int i = 0; i < 16; i++) a[i] = in[16 * x + i];
  if (at < 16) a[at] = value;
  for (int i = 0; i < 16; i++) out[16 * x + i] = a[i] + value;
}
