// clang goes on after an error, but a bad option is still reported once, not once a function.
// DEFINE: %{fails} = not %opencl %lift -O3 -c %s -o %t.o
// RUN: %{fails} -mllvm -wavelift-goal=fast 2>&1 | FileCheck %s --implicit-check-not=error: -DVALUE=fast
// LLVM has this option from 21. From 23 its own pass then crashes on 0, as without the plugin.
// RUN: %if llvm-from-21 && !llvm-from-23 %{ %{fails} -mllvm -amdgpu-promote-alloca-to-vector-vgpr-ratio=0 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: -DVALUE=0 %}
// CHECK: error: wavelift: invalid value '[[VALUE]]' for -

kernel void first(global int *out) {
  int a[4] = {0};
  a[out[0]] = 1;
  out[0] = a[out[1]];
}

kernel void second(global int *out) { *out = 1; }
