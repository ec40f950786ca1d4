// A pin wins over the estimate of cost and over the goal, and the remark says so.
// RUN: %opencl -x cl %lift -O3 -g -emit-llvm -c %s -o %t.bc -mllvm -disable-promote-alloca-to-lds \
// RUN:   -Rpass=wavelift -Rpass-missed=wavelift -Xclang -verify
#include "Inputs/device.h"

#define TALLY(a)                   \
  for (unsigned i = 0; i < n; i++) \
    a[out[LANE + i] % 100] += i;   \
  out[LANE] = a[LANE]

KERNEL void unpinned(GLOBAL unsigned *out, unsigned n) {
  unsigned a[100]; // expected-remark {{stays in scratch: indexing it in registers is estimated to be slower}}
  TALLY(a);
}

KERNEL void pinned(GLOBAL unsigned *out, unsigned n) {
  HOME("registers") unsigned a[100]; // expected-remark {{moves to registers: it is pinned there}}
  TALLY(a);
}

GOAL("no-scratch") KERNEL void against_the_goal(GLOBAL unsigned *out, unsigned n) {
  HOME("scratch") unsigned a[100]; // expected-remark {{stays in scratch: it is pinned there}}
  TALLY(a);
}
