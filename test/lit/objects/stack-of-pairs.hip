// LLVM reads the root and a popped entry through one pointer, which is global or private. The stack is
// too large to move whole, and its entries are pairs, but it still gets a head.
// REDEFINE: %{goal} = speed
// RUN: %runs && FileCheck %s < %t.out
// CHECK: 'stack{{.*}}' (2048 bytes) in kernel 'k' shares a pointer with other memory
// CHECK: 'stack{{.*}}' (2048 bytes) in kernel 'k' moves to {{.*}} its first slots are the hot ones
#include "kernel.h"

struct Entry { u32 node, level; };

LANE {
  Entry stack[256], *top = stack;
  const Entry *next = (const Entry *)in;
  u32 sum = 0;
#pragma nounroll
  for (u32 step = 0; step < 200; step++) {
    Entry entry = *next;
    u32 random = entry.node * 1664525 + 1013904223;
    // Work for each node, as a real walk has. Without it, the verdict hangs on a few instructions.
#pragma unroll
    for (u32 round = 0; round < 32; round++) sum += (random >> round) * (entry.level ^ round);
    if (random >> 29 > 1) *top++ = {random, step};
    if (random >> 28 & 1 && top < stack + 6) *top++ = {~random, sum};
    if (top == stack) break;
    next = --top;
  }
  out[0] = sum;
}
