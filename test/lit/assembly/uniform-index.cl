// At a uniform index, sizes that the back end would send through the stack stay in registers and
// are addressed indirectly, even by two stores in a row.
// DEFINE: %{compile} = %opencl %lift -O3 -S %s -o - \
// DEFINE:   -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds
// RUN: %{compile} -DWORDS=24 | FileCheck %s --check-prefixes=CHECK,MODE
// RUN: %{compile} -DWORDS=64 | FileCheck %s --check-prefixes=CHECK,MODE
// RUN: %{compile} -DWORDS=24 -mcpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,MOVREL
// RUN: %{compile} -DWORDS=64 -mcpu=gfx1100 | FileCheck %s --check-prefixes=CHECK,MOVREL

// MODE-DAG:   s_set_gpr_idx_on {{.*}}gpr_idx(DST)
// MODE-DAG:   s_set_gpr_idx_on {{.*}}gpr_idx(SRC0)
// MOVREL-DAG: v_movreld_b32
// MOVREL-DAG: v_movrels_b32
// CHECK:      ScratchSize: 0
kernel void k(global uint *data, uint n) {
  uint a[WORDS];
  global uint *own = data + WORDS * __builtin_amdgcn_workitem_id_x();
  __builtin_memcpy(a, own, sizeof a);
  for (uint i = 0; i < n; i++) {
    uint x = a[i * 5 % WORDS];
    a[i % WORDS] = x + 1;
    a[i * 7 % WORDS] = x * 3;
  }
  __builtin_memcpy(own, a, sizeof a);
}
