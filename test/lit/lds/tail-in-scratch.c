// A stack that fits nowhere has its first slots in LDS, or else in registers, and the rest in scratch.
// Lanes end at depths from 0 to over 100, so the runs take both ways of each branch.
// DEFINE: %{build} = %opencl -x cl -I%cases/idioms %lift -O3 -fno-discard-value-names -S %s -o %t.s -Rpass=wavelift -Rpass-missed=wavelift
// DEFINE: %{run} = %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 2
// RUN: %opencl -x cl -I%cases/idioms %unoptimised %s -o %t.input.ll

// RUN: %{build} 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s --check-prefixes=CHECK,LDS < %t.s
// RUN: %{run}
// REMARK: (512 bytes) in kernel 'k' moves to LDS in part ([[#HEAD:]] bytes): its first slots are the hot ones
// REMARK: (512 bytes) in kernel 'k' stays in scratch in part ([[#512-HEAD]] bytes)

// WHOLE-NOT: wavelift.tail
// WHOLE:     ; LDSByteSize: 0

// RUN: %{build} -mllvm -disable-promote-alloca-to-lds -mllvm -amdgpu-promote-alloca-to-vector-limit=64 \
// RUN:   -mllvm -wavelift-goal=no-scratch
// RUN: FileCheck %s --check-prefixes=CHECK,REGISTERS < %t.s
// RUN: %{run}

// A stack that grows down has its cold end first, and each field of a larger record would need a branch.
// RUN: %{build} -DTOP='(127 - depth)' && FileCheck %s --check-prefix=WHOLE < %t.s
// RUN: %{build} -DRECORDS 2>&1 | FileCheck %s --check-prefix=RECORDS --implicit-check-not='hot ones'
// RECORDS: stays in scratch

// A push of two may straddle the end of the head.
// RUN: %{build} -DPAIRS && FileCheck %s --check-prefixes=CHECK,LDS < %t.s
// RUN: %opencl -x cl -I%cases/idioms -DPAIRS %unoptimised %s -o %t.pairs.ll
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco && %emulator check %t.pairs.ll %t.hsaco --seeds 2

// A debugger finds the tail.
// RUN: %{build} -g && %{run}
// RUN: %{build} -g -emit-llvm && FileCheck %s --check-prefix=DEBUG < %t.s
// DEBUG: #dbg_declare(ptr addrspace(5) %{{.*}}.tail, {{.*}} DW_OP_xderef, DW_OP_LLVM_fragment, {{[1-9][0-9]+, 3[0-9]+}})

// CHECK:         ; %wavelift.tail
// CHECK-NOT:     {{^.LBB|ds_}}
// CHECK:         scratch_load_dword
// CHECK:         ; ScratchSize: {{(38[4-9]|39[0-9]|4[0-9][0-9])$}}
// LDS:           ; LDSByteSize: {{[1-9]}}
// REGISTERS:     ; LDSByteSize: 0
#include "kernel.h"

#ifndef TOP
#define TOP depth
#endif
#ifdef RECORDS
typedef struct { u32 node, parent; u8 level; } Entry;
#define PUSH(value) stack[TOP] = (Entry){value, sum, step}, depth++
#define POP() (depth--, stack[TOP].node + stack[TOP].parent + stack[TOP].level)
#else
typedef u32 Entry;
#define PUSH(value) stack[TOP] = value, depth++
#define POP() (depth--, stack[TOP])
#endif

LANE {
  Entry stack[128];
  u32 depth = 0, sum = 0, step = 0;
  for (PUSH(1); depth > 0 && step < 300; step++) {
    u32 node = POP(), bits = (in[node & 15] ^ node * 0x9e3779b9u) >> 9;
    sum = sum * 31 + node;
    if (depth > 125) continue;
#ifdef PAIRS
    u32 children[2] = {node * 2 + step, node * 3 + 1};
    if (bits & 3) __builtin_memcpy(&stack[depth], children, 8), depth += 2;
#else
    if (bits & 7) PUSH(node * 2 + step);
    if (bits & 24) PUSH(node * 3 + 1);
#endif
  }
  out[0] = sum;
}
