// On gfx8 and gfx10, an indirect read must not merge with the shift that follows it.
// RUN: %opencl %lift -O3 -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -mcpu=gfx803 -S %s -o - | FileCheck %s
// RUN: %opencl %lift -O3 -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -mcpu=gfx1010 -S %s -o - | FileCheck %s
// RUN: %opencl %lift -O3 -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -mcpu=gfx1030 -S %s -o - | FileCheck %s
// CHECK-LABEL: {{^}}k:
// CHECK:       v_movrels_b32_e32 [[READ:v[0-9]+]],
// CHECK:       v_lshlrev_b32_e32 v{{[0-9]+}}, 16, [[READ]]

// A read that is only stored, and a processor without SDWA, need no shield.
// CHECK-LABEL: {{^}}plain:
// CHECK-NOT:   ASMSTART
// CHECK:       s_endpgm
// RUN: %opencl %lift -O3 -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -mcpu=gfx1100 -S %s -o - | FileCheck %s --check-prefix=NONE --implicit-check-not=ASMSTART
// A trial would reject the plan, and there is none for Mesa.
// RUN: %fails %opencl --target=amdgcn-mesa-mesa3d %lift %without=shifted-read -O3 -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds -mcpu=gfx1030 -c %s -o %t.o
// NONE: v_movrels_b32
kernel void k(global int *out, global const uint *in, uint i) {
  uint x = __builtin_amdgcn_workitem_id_x();
  int a[10];
  for (int j = 0; j < 10; j++)
    a[j] = in[j * 64 + x];
  __builtin_memcpy(a + in[0], in + x * 4, 12);
  out[x] = a[i] << 16;
}

kernel void plain(global int *out, global const uint *in, uint i) {
  uint x = __builtin_amdgcn_workitem_id_x();
  int a[10];
  for (int j = 0; j < 10; j++)
    a[j] = in[j * 64 + x];
  out[x] = a[i] + a[in[0]];
}
