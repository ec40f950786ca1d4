// The advice on a call depends on what keeps it from being inlined.
// DEFINE: %{remarks} = %opencl %lift -O3 -g -mllvm -inline-threshold=-100000 -emit-llvm -c %s -o %t.bc \
// DEFINE:   -Rpass=wavelift -Rpass-missed=wavelift
// RUN: %{remarks} -DLENGTH=500 2>&1 | FileCheck %s --check-prefixes=CHECK,SPEED
// RUN: %{remarks} -DLENGTH=8 -mllvm -wavelift-goal=no-scratch 2>&1 | FileCheck %s --check-prefixes=CHECK,NO-SCRATCH

void plain(int *a, int i) { a[i] += i; }

__attribute__((noinline)) void marked(int *a, int i) { a[i] += i; }

void recursive(int *a, int i) {
  if (i > 0)
    recursive(a, i - 1);
  a[i] += a[0];
}

#define CALLER(callee)                       \
  kernel void to_##callee(global int *out) { \
    int a[LENGTH] = {0};                     \
    callee(a, out[0]);                       \
    *out = a[out[1]];                        \
  }

// SPEED:      'to_plain' stays in scratch: it is passed to 'plain', which is not inlined, as that would not pay {{.*}}; pass the values it needs, as no goal
// NO-SCRATCH: 'a' (32 bytes) in kernel 'to_plain' is passed to 'plain', which is inlined to free it
// NO-SCRATCH: 'a' (32 bytes) in kernel 'to_plain' moves to
CALLER(plain)

// NO-SCRATCH: 'to_marked' is passed in registers to a copy of 'marked'
// SPEED:      'to_marked' stays in scratch: it is passed to 'marked', which is not inlined, and could not take it {{.*}}; pass the values it needs, as no goal
CALLER(marked)

// CHECK: 'to_recursive' stays in scratch: it is passed to 'recursive', which is recursive {{.*}}; turn the recursion into a loop
CALLER(recursive)
