// What the VGPRs cannot hold goes to AGPRs: on gfx908 to a file of their own, if a trial confirms it.
// Before 22 the register allocator spills instead, and the trial refuses the plan.
// REQUIRES: llvm-from-22
// DEFINE: %{build} = %clang -x hip --cuda-device-only -nogpuinc -nogpulib -O3 -S %s -o - %lift \
// DEFINE:   -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -Rpass-analysis=wavelift
// RUN: %{build} --offload-arch=gfx908 -DLENGTH=72 -DLANES=1024 2>&1 | FileCheck %s --check-prefixes=CHECK,TRIED
// RUN: %{build} --offload-arch=gfx942 -DLENGTH=340 -DLANES=256 2>&1 | FileCheck %s
// TRIED: a plan for 'shuffle' {{.*}}; compiled, it is modelled at
// CHECK: vector registers, of which {{[0-9]+}} are AGPRs
// CHECK: v_accvgpr_read
// CHECK: ; ScratchSize: 0

// Its gain would not pay for the moves.
// RUN: %clang -x hip --cuda-device-only -nogpuinc -nogpulib -O3 -S %s -o - %lift --offload-arch=gfx908 \
// RUN:   -DLENGTH=72 -DLANES=1024 | FileCheck %s --check-prefix=SPEED
// SPEED: ; NumAgprs: 0
// SPEED: ; ScratchSize: {{[1-9]}}
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, LANES))) void
shuffle(unsigned *out, const unsigned *in, unsigned n) {
  unsigned cards[LENGTH], sum = 0, lane = __builtin_amdgcn_workitem_id_x();
  for (int i = 0; i < LENGTH; i++) cards[i] = in[lane + i * 1024];
  // LLVM 23 would unroll it, and its copies would spill.
#pragma nounroll
  for (unsigned step = 0; step < n; step++) {
    sum = sum * 31 + cards[(sum + step) % LENGTH];
    cards[(sum * 7 + step * 3) % LENGTH] = sum;
  }
  out[lane] = sum;
}
