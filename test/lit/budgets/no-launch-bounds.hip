// A kernel without launch bounds may be launched with 64 lanes, and then LDS for 1,024 starves it.
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 -S %s -o - | FileCheck %s -DLDS=0
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -S %s -o - | FileCheck %s -DLDS=0

// A known size, and a pin, still get LDS.
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 '-Dglobal=global, amdgpu_flat_work_group_size(1024, 1024)' -S %s -o - | FileCheck %s -DLDS=32768
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 '-DPIN=__attribute__((annotate("wavelift-home=lds")))' -S %s -o - | FileCheck %s -DLDS=32768
// CHECK: ; ScratchSize: 0
// CHECK: ; LDSByteSize: [[LDS]] bytes
#ifndef PIN
#define PIN
#endif
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in, unsigned n) {
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  PIN unsigned bins[8] = {};
  for (unsigned i = 0; i < n; i++) bins[in[i * 1024 + lane] % 8]++;
  out[lane] = bins[in[lane] % 8];
}
