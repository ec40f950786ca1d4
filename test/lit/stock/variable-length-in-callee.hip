// A callee's array gets a fixed size under `no-scratch`, and under `speed` where a trial with its kernel
// shows a gain, as in LLVM 22.
// REQUIRES: llvm-from-20
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w %lift -O3 -S -emit-llvm %s -o -
// RUN: %if llvm-22 %{ %{hip} | FileCheck %s --implicit-check-not='= alloca' %}
// RUN: %{hip} -Xclang -mllvm -Xclang -wavelift-goal=no-scratch | FileCheck %s --implicit-check-not='= alloca'
// CHECK: define
__attribute__((device, noinline)) unsigned pick(unsigned s, unsigned n) {
  unsigned length = 1 + n % 7, row[length];
  for (unsigned j = 0; j < length; j++) row[j] = s + j;
  return row[s % length];
}

extern "C" __attribute__((global)) void k(unsigned *out, unsigned n) {
  out[__builtin_amdgcn_workitem_id_x()] = pick(out[0], n);
}
