// A record holds the address of its own member. It is followed if nothing else can touch that pointer.
// REDEFINE: %{flags} = -DPUSH=Bytes
// RUN: %runs && FileCheck %s < %t.out
// CHECK: 'q{{.*}}' ({{.*}}) in kernel 'k' has a pointer to a local variable at byte 56: the pointer moves to registers
// CHECK: .private_segment_fixed_size: 0{{$}}

// A word at a time, the stack's own writes could replace the pointer, and here they do.
// REDEFINE: %{flags} = -DPUSH=Replace
// RUN: %runs && FileCheck %s --check-prefix=REFUSED < %t.out
// A copy of the record would take the address along.
// REDEFINE: %{flags} = -DPUSH=Copy
// RUN: %runs && FileCheck %s --check-prefix=REFUSED < %t.out
// REFUSED: 'q{{.*}}' ({{.*}}) in kernel 'k' stays in scratch: it holds its own address
#include "kernel.h"

enum { Bytes, Replace, Copy };
struct Pile { u32 slot[12], top; };
struct Query { Pile own; Pile *pile; u32 seen; };

FN void copy_bytes(void *to, const void *from, u32 bytes) {
#pragma nounroll
  for (u32 i = 0; i < bytes; i++) ((u8 *)to)[i] = ((const u8 *)from)[i];
}

LANE {
  Query q = {}, copy;
  Pile other = {};
  q.pile = &q.own;
#pragma nounroll
  for (u32 i = 0; i < in[0] % 12; i++) {
    __builtin_memcpy(&q.pile->slot[q.pile->top++], &in[i], 4);
    if (in[i] & 1) q.seen += q.pile->slot[--q.pile->top];
  }
  u32 more = all[1] == 12345;
  Pile *next = &other;
  if (PUSH == Replace) copy_bytes(&q.pile, &next, sizeof next + more);
  if (PUSH == Copy) copy_bytes(&copy, &q, sizeof q - more), copy.pile->top += 7;
  q.pile->slot[in[2] % 12] += 5;
  out[0] = q.seen + q.own.top + q.own.slot[in[3] % 12] + other.slot[in[2] % 12];
}
