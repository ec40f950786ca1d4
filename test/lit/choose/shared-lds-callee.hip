// If one kernel inlined the helper, LLVM would move the other kernel's LDS variable into it. That
// kernel would then lose its scalar loads, which no trial of the first one sees.
// DEFINE: %{compile} = %device -S -emit-llvm %s -o - %lift -mllvm -inline-threshold=-100000
// RUN: %{compile} | FileCheck %s
// CHECK-LABEL: define {{.*}} @first(
// CHECK:       call {{.*}}outer{{.*}}tile
// CHECK-LABEL: define {{.*}} @second(
// CHECK:       call {{.*}}outer{{.*}}tile

// With the same variable in both kernels, inlining changes nothing for the other one.
// RUN: %{compile} -DOWN= -Rpass=wavelift 2>&1 | FileCheck %s --check-prefix SAME
// SAME: kernel 'first' calls 'outer', which is inlined

#define DEVICE static __attribute__((device))
#define X __builtin_amdgcn_workitem_id_x()

DEVICE __attribute__((noinline)) unsigned inner(unsigned x) { return x * x + 1; }

DEVICE unsigned outer(unsigned *tile, unsigned x) {
  tile[X] = inner(x) + inner(X);
  return tile[x % 256];
}

__attribute__((shared)) unsigned tile[256];
#ifndef OWN
#define OWN __attribute__((shared)) static unsigned tile[256];
#endif
#define KERNEL(name) \
  extern "C" __attribute__((global)) void name(unsigned *out, const unsigned *in) { \
    OWN out[X] = outer(tile, in[0] + X); \
  }
KERNEL(first)
KERNEL(second)
