// HIP's shuffles from one lane, and of one value. Some source lanes are inactive, and give 0.
// DEFINE: %{ir} = %clang -xhip --offload-arch=gfx942 --cuda-device-only -nogpuinc -nogpulib -I%cases/idioms %s
// DEFINE: %{fold} = %opt -S -passes=wavelift-uniform-intrinsic-combine -pass-remarks=wavelift
// RUN: %{ir} -O3 %lift -S -emit-llvm -o - | %{fold} -o %t.ll 2> %t.out
// RUN: llc -mcpu=gfx942 %t.ll -o %t.s && cat %t.out %t.s | FileCheck %s
// RUN: llc -mcpu=gfx942 %t.ll -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
// RUN: %{ir} %unoptimised -o %t.input.ll && %emulator check %t.input.ll %t.hsaco --seeds 2
// CHECK-COUNT-2: llvm.amdgcn.ds.bpermute from a uniform lane is a readlane
// CHECK:         llvm.amdgcn.ds.bpermute of a uniform value is that value
// CHECK:         ds_bpermute_b32
// CHECK-NOT:     ds_bpermute_b32

// A wave of 64 on gfx11 permutes each half by itself.
// RUN: %hip --cuda-device-only -mwavefrontsize64 -I%cases/idioms -O3 %lift -S -emit-llvm %s -o - | %{fold} | llc -mcpu=gfx1100 -mattr=+wavefrontsize64 | FileCheck %s --check-prefix=HALVES
// HALVES-COUNT-4: ds_bpermute_b32
#include "kernel.h"

FN u32 shuffle(u32 value, u32 from, u32 width) {
  u32 lane = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
  return __builtin_amdgcn_ds_bpermute((from % width + (lane & ~(width - 1))) << 2, value);
}

LANE {
  u32 from = __builtin_amdgcn_readfirstlane(all[0]), same = __builtin_amdgcn_readfirstlane(all[1]);
  if (in[0] & 1) return;
  out[0] = shuffle(in[1], 37, 64);
  out[1] = shuffle(in[2], from, 64);
  out[2] = shuffle(same, in[3], 64);
  out[3] = shuffle(in[4], from, 16);
}
