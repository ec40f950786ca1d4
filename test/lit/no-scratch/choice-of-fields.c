// Under no-scratch, an access to one of two fields becomes a branch. Otherwise it would make the
// records one array of over 500 dwords, of which the kernel needs 18.
// RUN: %opencl -x cl -I%cases/idioms %unoptimised %s -o %t.input.ll
// RUN: %opencl -x cl -I%cases/idioms %lift -mllvm -wavelift-goal=no-scratch -O3 -S %s -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --seeds 4
// CHECK: ; ScratchSize: 0
// CHECK: ; Occupancy: {{[4-8]}}
#include "kernel.h"

LANE {
  struct { u32 left, unused[98], right, count; } nodes[6];
  for (u32 i = 0; i < 6; i++) nodes[i].left = in[i], nodes[i].right = in[i + 6], nodes[i].count = 0;
  for (u32 step = 0; step < (all[0] & 15) + 8; step++) {
    u32 key = in[step & 15] + step, from = key % 6, to = (key >> 8) % 6;
    u32 child = *(key & 64 ? &nodes[from].left : &nodes[from].right);
    *(key & 128 ? &nodes[to].left : &nodes[to].right) = child * 3 + nodes[from].count++;
  }
  for (u32 i = 0; i < 6; i++) out[i] = nodes[i].left ^ nodes[i].right << 1 ^ nodes[i].count << 2;
}
