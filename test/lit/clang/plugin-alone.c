// -fpass-plugin alone frees an array that stock LLVM leaves in scratch, in OpenCL and in HIP.
// DEFINE: %{hip} = %hip -O3 --cuda-device-only -S %s -o -
// RUN: %opencl -O3 -x cl -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %opencl -O3 -x cl -S %s -o - %lift | FileCheck %s
// RUN: %{hip} | FileCheck %s --check-prefix=STOCK
// RUN: %{hip} %lift | FileCheck %s
// STOCK: ScratchSize: {{[1-9]}}
// CHECK: ScratchSize: 0

#ifdef __HIP__
#define KERNEL __attribute__((global))
#define GLOBAL
#else
#define KERNEL kernel
#define GLOBAL global
#endif

KERNEL void k(GLOBAL unsigned *out, unsigned n) {
  struct { unsigned count; float sum; } bins[20] = {};
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  // LLVM 23 would unroll it, and half of the array would then not be worth its registers.
#pragma nounroll
  for (unsigned i = 0; i < n; i++) {
    bins[i * i % 20].count += out[i * 256 + lane];
    bins[i % 20].sum += i;
  }
  out[lane] = bins[n % 20].sum * bins[n % 20].count;
}
