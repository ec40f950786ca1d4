// Options reach the device side of a full HIP compile, and upset neither the host side nor lld.
// DEFINE: %{compile} = %hip %lift -O3 -Werror -c %s -o %t.o
// DEFINE: %{option} = -Xclang -mllvm -Xclang
// RUN: %{compile} && %kernels %t.o | FileCheck %s --check-prefix=SPEED
// RUN: %{compile} %{option} -wavelift-goal=no-scratch %{option} -wavelift-trial-codegen
// RUN: %kernels %t.o | FileCheck %s --check-prefix=NO-SCRATCH

// A stock option needs no -Xclang, as lld knows it.
// RUN: %{compile} %{option} -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds
// RUN: %kernels %t.o | FileCheck %s --check-prefix=SPEED

// SPEED:      gfx1100 k scratch={{[1-9][0-9]*}} lds=0
// NO-SCRATCH: gfx1100 k scratch=0 lds=16384

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

extern "C" __attribute__((global)) void k(int i) {
  volatile int a[4];
  a[i] = 1;
}
