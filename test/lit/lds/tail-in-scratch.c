// A stack that fits nowhere has its first slots in LDS, or else in registers, and the rest in scratch.
// Lanes end at depths from 0 to over 100, so the runs take both ways of each branch.
// DEFINE: %{build} = %opencl -x cl -I%cases/idioms %lift -O3 -fno-discard-value-names -S %s -o %t.s -Rpass=wavelift -Rpass-missed=wavelift
// DEFINE: %{run} = %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 2
// RUN: %opencl -x cl -I%cases/idioms %unoptimised %s -o %t.input.ll

// RUN: %{build} 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --check-prefixes=CHECK,LDS < %t.s
// RUN: %{run}
// REMARK: (512 bytes) in kernel 'k' moves to LDS with [[#HEAD:]] of its bytes: its first slots are the hot ones
// REMARK: (512 bytes) in kernel 'k' stays in scratch with [[#512-HEAD]] of its bytes

// Under `speed`, a trial finds that the selects cost too much.
// RUN: %{build} -mllvm -disable-promote-alloca-to-lds
// RUN: FileCheck %s --check-prefix=WHOLE < %t.s
// WHOLE-NOT: wavelift.tail
// WHOLE:     ; ScratchSize: {{51[26]}}
// RUN: %{build} -mllvm -disable-promote-alloca-to-lds -mllvm -amdgpu-promote-alloca-to-vector-limit=64 \
// RUN:   -mllvm -wavelift-goal=no-scratch
// RUN: FileCheck %s --check-prefixes=CHECK,REGISTERS < %t.s
// RUN: %{run}

// CHECK:         ; %wavelift.tail
// CHECK-NOT:     {{^.LBB|ds_}}
// CHECK:         scratch_load_dword
// CHECK:         ; ScratchSize: {{4[0-9][0-9]$}}
// LDS:           ; LDSByteSize: {{[1-9]}}
// REGISTERS:     ; LDSByteSize: 0
#include "kernel.h"

LANE {
  u32 stack[128], depth = 1, sum = 0;
  stack[0] = 1;
  for (u32 step = 0; depth > 0 && step < 300; step++) {
    u32 node = stack[--depth], bits = (in[node & 15] ^ node * 0x9e3779b9u) >> 9;
    sum = sum * 31 + node;
    if (depth > 125) continue;
    if (bits & 7) stack[depth++] = node * 2 + step;
    if (bits & 24) stack[depth++] = node * 3 + 1;
  }
  out[0] = sum;
}
