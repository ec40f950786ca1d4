// A value that was read for an "s" operand still gets there once its array is gone.
// RUN: %opencl %lift -O3 -mcpu=gfx1030 -S %s -o - | FileCheck %s
// CHECK:      ASMSTART
// CHECK-NEXT: ; takes s{{[0-9]+}}
// CHECK:      ScratchSize: 0
kernel void k(global const uint *in) {
  _Float16 a[10] = {0};
  __asm__ volatile("; takes %0" : : "s"(__builtin_amdgcn_readfirstlane((int)a[in[10] % 10])));
}
