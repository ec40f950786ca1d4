// A pin that cannot be honoured gives a warning with the reason, though no remark is asked for.
// RUN: %opencl -x cl %lift -O3 -g -emit-llvm -S %s -o %t.ll -Xclang -verify
// RUN: %hip --cuda-device-only %lift -O3 -g -emit-llvm -c %s -o %t.bc -Xclang -verify
// RUN: FileCheck %s < %t.ll
// RUN: %opencl -x cl %lift -O3 -emit-llvm -c %s -o %t.bc -Wno-pass-failed 2>&1 | count 0
#include "Inputs/device.h"

#define USE(a) a[out[0]] = out[1], a[out[2]] = out[3], out[LANE] = a[out[LANE]]

#ifdef __HIP__
extern "C" __attribute__((device))
#endif
void sink(int *);

KERNEL void escapes(void) {
  // expected-warning@+1 {{'a' (32 bytes) in kernel 'escapes' is pinned to 'registers', but cannot go there: it is passed to 'sink'}}
  HOME("registers") int a[8];
  sink(a);
}

KERNEL void too_many_registers(GLOBAL int *out) {
  HOME("registers") int a[1000]; // expected-warning {{pinned to 'registers', but cannot go there:}}
  USE(a);
}

KERNEL void too_much_lds(GLOBAL int *out) {
  HOME("lds") int a[1000]; // expected-warning {{pinned to 'lds', but cannot go there: a copy for each of}}
  USE(a);
}

KERNEL void observed(GLOBAL int *out) {
  HOME("registers") volatile int a[8]; // expected-warning {{cannot go there: it is volatile}}
  HOME("lds") volatile int b[8];
  USE(a), USE(b);
}

KERNEL void share_a_pointer(GLOBAL int *out) {
  HOME("registers") int a[4];
  HOME("lds") int b[4]; // expected-warning {{pinned to 'lds', but cannot go there: it, or a variable with which it shares a pointer, is pinned to 'registers'}}
  USE(a), USE(b);
  out[9] = (out[LANE] ? a : b)[out[8]];
}

KERNEL void two_pins(GLOBAL int *out) {
  HOME("lds") HOME("scratch") int a[4]; // expected-warning {{pinned to 'lds', but cannot go there: it, or a variable with which it shares a pointer, is pinned to 'scratch'}}
  USE(a);
}

// These two are placed as if they had no pin.
// CHECK-LABEL: define {{.*}} @not_constant(
// CHECK-NOT:   alloca
// CHECK:       ret void
KERNEL void not_constant(GLOBAL int *out) {
  HOME("constant") int a[4]; // expected-warning {{pinned to 'constant', but cannot go there: a write to it has a variable value}}
  USE(a);
}

// CHECK-LABEL: define {{.*}} @unknown_lds(
// CHECK-NOT:   alloca
// CHECK:       ret void
KERNEL void unknown_lds(GLOBAL int *out) {
  HOME("lds") int a[4]; // expected-warning {{cannot go there: the kernel's own use of LDS is unknown, as it reaches a call of 'sink'}}
  USE(a);
  sink(0);
}
