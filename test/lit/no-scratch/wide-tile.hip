// A tile of 320 words, in a kernel that may not add to its LDS. A wave of gfx1250 has 1,024 VGPRs.
// REQUIRES: llvm-from-22
// DEFINE: %{compile} = %clang -xhip --offload-arch=gfx1250 --cuda-device-only -nogpuinc -nogpulib -I%cases/idioms %s
// RUN: %{compile} %unoptimised -o %t.input.ll
// RUN: %{compile} -O3 %lift -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -S -emit-llvm -o %t.ll
// RUN: %same_as --shape 16x4x4 %t.input.ll %t.ll
// RUN: llc %t.ll -o - | FileCheck %s
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

LANE {
  u32 tile[320];
#pragma unroll
  for (int i = 0; i < 320; i++) tile[i] = in[i % 16] + i;
#pragma nounroll
  for (int i = 0; i < 16; i++) tile[all[i] % 320] += tile[(all[i] >> 9) % 320];
  out[0] = tile[all[0] % 320];
}
