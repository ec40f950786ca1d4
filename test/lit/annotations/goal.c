// An annotation sets the goal of its own kernel only, and wins over the option.
// RUN: %opencl %lift -O3 -x cl %s -o %t.speed && %kernels %t.speed | FileCheck %s --check-prefixes=CHECK,SPEED
// RUN: %hip %lift -O3 -c %s -o %t.o && %kernels %t.o | FileCheck %s --check-prefixes=CHECK,SPEED
// RUN: %opencl %lift -O3 -x cl %s -o %t.option -mllvm -wavelift-goal=no-scratch
// RUN: %kernels %t.option | FileCheck %s --check-prefixes=CHECK,NO-SCRATCH
#include "Inputs/device.h"
#ifdef __HIP__
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
#endif

// Only no-scratch gives up so many waves for an array that is hardly used.
#define WITH_LARGE_ARRAY(name) \
  KERNEL void name(int i) {    \
    volatile int a[64];        \
    a[i] = 1;                  \
  }

// CHECK: asks_for_no_scratch scratch=0
GOAL("no-scratch") WITH_LARGE_ARRAY(asks_for_no_scratch)

// CHECK: asks_for_speed scratch={{[1-9]}}
GOAL("speed") WITH_LARGE_ARRAY(asks_for_speed)

// SPEED:      does_not_ask scratch={{[1-9]}}
// NO-SCRATCH: does_not_ask scratch=0
__attribute__((annotate("for another tool"))) WITH_LARGE_ARRAY(does_not_ask)
