// A variable that could move but does not is told what it lacks, and what would help.
// DEFINE: %{remarks} = %opencl %lift -O3 -g -emit-llvm -c %s -o %t.bc -Rpass-missed=wavelift
// RUN: %{remarks} -DWORDS=1024 -DINDEX=n 2>&1 | FileCheck %s --check-prefixes=CHECK,LARGE
// RUN: %{remarks} -DWORDS=1024 -DINDEX=n -mllvm -wavelift-goal=no-scratch 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,LARGE-ANYHOW
// RUN: %{remarks} -DWORDS=100 -DINDEX=lane -mllvm -disable-promote-alloca-to-lds 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SLOW
// LLVM has this option from 21.
// RUN: %if llvm-from-21 %{ %{remarks} -DWORDS=16 -DINDEX=n -mllvm -disable-promote-alloca-to-lds \
// RUN:   -mllvm -amdgpu-promote-alloca-to-vector-max-regs=8 2>&1 | FileCheck %s --check-prefixes=CHECK,LIMITED %}

// CHECK:             no-room.cl:[[#@LINE+10]]:8: remark: 'a' ({{[0-9]+}} bytes) in kernel 'k' stays in scratch:
// LARGE-SAME:        LDS has {{[1-9][0-9]*}} bytes a thread too few
// LARGE-SAME:        ); make it smaller
// LARGE-ANYHOW-SAME: it needs {{[1-9][0-9]*}} more registers at an occupancy of {{[1-8]}}, and in a work-group of {{[0-9]+}}, LDS has {{[1-9][0-9]*}} bytes a thread too few
// LARGE-ANYHOW-SAME: ); make it smaller, as no goal or launch bounds would move it
// SLOW-SAME:         indexing it in registers is estimated to be slower, and LDS is switched off
// SLOW-SAME:         ); set the goal 'no-scratch'
// LIMITED-SAME:      a promote-alloca option or attribute keeps it out of registers, and LDS is switched off
// LIMITED-SAME:      ); raise or remove that limit
kernel void k(global uint *out, uint n) {
  uint a[WORDS];
  uint lane = __builtin_amdgcn_workitem_id_x();
  for (uint i = 0; i < n; i++)
    a[(INDEX + i) % WORDS] += a[(INDEX * i) % WORDS] + lane;
  out[lane] = a[INDEX % WORDS];
}
