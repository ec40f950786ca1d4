// A mistyped or misplaced annotation gives one error, which names it and what is allowed.
// DEFINE: %{fails} = not %opencl -x cl %lift -O3 -emit-llvm -c %s -o %t.bc
// DEFINE: %{once} = FileCheck %s --implicit-check-not=error: --check-prefix
// RUN: %{fails} -DON_KERNEL='GOAL("fast")' -DON_ARRAY= 2>&1 | %{once}=BAD-GOAL
// RUN: %{fails} -DON_KERNEL= -DON_ARRAY='HOME("vgpr")' 2>&1 | %{once}=BAD-HOME
// RUN: %{fails} -DON_KERNEL='HOME("lds")' -DON_ARRAY= 2>&1 | %{once}=MISPLACED
// RUN: %{fails} -DON_KERNEL= -DON_ARRAY='GOAL("speed")' 2>&1 | %{once}=MISPLACED
// RUN: %{fails} -DON_KERNEL= -DON_ARRAY='HOME("lds") static' 2>&1 | %{once}=GLOBAL
// RUN: %{fails} -DON_KERNEL= -DON_ARRAY= -DON_FIELD='HOME("lds")' 2>&1 | %{once}=FIELD
#include "Inputs/device.h"

// BAD-GOAL:  error: wavelift: in function 'k': invalid value 'fast' for the annotation wavelift-goal: expected 'speed' or 'no-scratch'
// BAD-HOME:  error: wavelift: in function 'k': at {{.*}}invalid.c:[[#@LINE+5]]: invalid value 'vgpr' for the annotation wavelift-home: expected 'registers', 'lds', 'constant' or 'scratch'
// MISPLACED: error: wavelift: in function 'k': {{.*}}invalid annotation 'wavelift-{{.*}}': a function takes 'wavelift-goal=GOAL', and a variable 'wavelift-home=HOME'
// GLOBAL:    error: wavelift: at {{.*}}invalid.c:[[#@LINE+3]]: a global variable cannot be pinned
// FIELD:     error: wavelift: in function 'holder': {{.*}}: a field cannot be pinned; pin the variable that holds it
ON_KERNEL KERNEL void k(GLOBAL int *out) {
  ON_ARRAY int a[4] = {0};
  a[out[0]] = 1;
  out[0] = a[out[1]];
}

#ifdef ON_FIELD
KERNEL void holder(GLOBAL int *out) {
  struct { ON_FIELD int a[4]; } s = {0};
  s.a[out[0]] = 1;
  out[0] = s.a[out[1]];
}
#endif
