// Stock LLVM's early pass gets every array but those that it would get wrong, or that suit LDS.
// It would crash on an index that comes from a private array, and is given a copy of that.
// RUN: %opencl %lift -O3 -g -Rpass=wavelift -fno-caret-diagnostics %s -o %t.hsaco 2>&1 | FileCheck %s
// RUN: %opencl %unoptimised %s -o %t.input.ll && %emulator check %t.input.ll %t.hsaco --seeds 2
// CHECK-DAG: 'values' (32 bytes) in kernel 'k' moves to registers: LLVM's own pass makes it a vector
// CHECK-DAG: 'links' (32 bytes) in kernel 'k' moves to registers: LLVM's own pass makes it a vector
// CHECK-DAG: 'bins' (32 bytes) in kernel 'k' moves to LDS
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), links[8], values[8], bins[8] = {0};
  for (int i = 0; i < 8; i++) links[i] = in[i] % 8, values[i] = in[16 * x + i];
  for (uint i = 0; i < 200; i++) bins[(in[16 * x] * i >> 7) % 8] += i;
  out[16 * x] = values[links[in[8] % 8]] + bins[x % 8];
}
