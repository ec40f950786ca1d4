// A variable that cannot move gets a remark that gives the use that blocks it and what would help.
// RUN: %opencl %lift -O3 -g -emit-llvm -c %s -o %t.bc -Rpass-missed=wavelift 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark:

void sink(private int *);

// CHECK:      blocking-use.cl:[[#@LINE+4]]:7: remark: 'window' (80 bytes) in kernel 'call' stays in scratch:
// CHECK-SAME: it is passed to 'sink', which is not defined here
// CHECK-SAME: (at {{.*}}blocking-use.cl:[[#@LINE+3]]:3); define it in this file, or use LTO
kernel void call(global int *out) {
  int window[20];
  sink(window);
  *out = window[*out];
}

// CHECK:      :[[#@LINE+3]]:7: remark: 'a' (32 bytes) in function 'stored' stays in scratch: its address is stored
// CHECK-SAME: :[[#@LINE+3]]:{{[0-9]+}}); store an index in place of the pointer
void stored(private int *global *out) {
  int a[8];
  *out = a;
}

// CHECK:      :[[#@LINE+3]]:7: remark: 'a' (32 bytes) in kernel 'number' stays in scratch: its address is used as a number
// CHECK-SAME: :[[#@LINE+3]]:{{[0-9]+}}); use an index
kernel void number(global ulong *out) {
  int a[8];
  *out = (ulong)a / 3;
}

// CHECK:      :[[#@LINE+3]]:7: remark: 'a' (32 bytes) in function 'merged' stays in scratch: {{.*}} one of unknown origin
// CHECK-SAME: :[[#@LINE+3]]:{{[0-9]+}}); choose between the loaded values
int merged(private int *other, int i) {
  int a[8] = {i};
  private int *p = i > 3 ? a : other;
  return p[i] + (p - a);
}

// CHECK:      :[[#@LINE+3]]:16: remark: 'a' (8000 bytes) in kernel 'observed' stays in scratch: it is volatile
// CHECK-SAME: :[[#@LINE+3]]:{{[0-9]+}}); remove 'volatile', as no goal or launch bounds would move it
kernel void observed(int i) {
  volatile int a[2000];
  a[i] = 1;
}

// CHECK:      :[[#@LINE+3]]:7: remark: 'a' (400000 bytes) in kernel 'huge' stays in scratch: {{.*}} over the limit of {{[0-9]+}} bytes
// CHECK-SAME: keep it in global memory
kernel void huge(global int *out) {
  int a[100000];
  a[out[0]] = out[1];
  *out = a[out[2]];
}
