// Another tool's annotation, on a variable or a field, holds nothing back.
// RUN: %opencl -x cl %lift -O3 -mllvm -amdgpu-internalize-symbols -emit-llvm -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='= alloca'
#include "Inputs/device.h"

// CHECK: define {{.*}} @k(
KERNEL void k(GLOBAL int *out) {
  __attribute__((annotate("traced"))) struct { __attribute__((annotate("checked"))) int a[4]; } s = {0};
  s.a[out[0]] = 1;
  out[0] = s.a[out[1]];
}
