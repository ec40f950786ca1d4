// A stack has its first slots in LDS, and a branch skips the registers that hold the rest.
// RUN: %opencl -x cl -I%cases/idioms %unoptimised %s -o %t.input.ll
// RUN: %opencl -x cl -I%cases/idioms %lift -O3 -fno-discard-value-names -S %s -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --seeds 4
// CHECK:      ; %wavelift.tail
// CHECK-NOT:  {{^.LBB|ds_}}
// CHECK:      v_cndmask
// CHECK:      ; ScratchSize: 0
// CHECK:      ; Occupancy: 4
#include "kernel.h"

LANE {
  u32 stack[24], depth = 1, sum = 0;
  stack[0] = 1;
  for (u32 step = 0; depth > 0 && step < 60; step++) {
    u32 node = stack[--depth], bits = in[node & 15] >> (step & 7);
    sum = sum * 31 + node;
    if (depth > 22) continue;
    if (bits & 3) stack[depth++] = node * 2;
    if (bits & 28) stack[depth++] = node * 2 + 1;
  }
  out[0] = sum;
}
