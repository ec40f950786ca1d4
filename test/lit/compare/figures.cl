// The figures are the code object's, also where the assembly gives them as expressions.

// RUN: rm -rf %t && %two-sides %s --mcpu gfx90a --keep %t --json -- -nogpulib > %t.out
// RUN: %clang -O3 --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -c %s -o %t.o
// RUN: llvm-readelf --notes %t.o >> %t.out
// RUN: cat %t/*/stock.blocks >> %t.out
// RUN: FileCheck %s < %t.out

// CHECK:      leaves out indirect and external callees
// CHECK:      "demangled": "k",
// CHECK:      "scratch": [[#SCRATCH:]],
// CHECK-NEXT: "dynamic_stack": true,
// CHECK-NEXT: "vgprs": [[#VGPRS:]],
// CHECK:      "sgprs": [[#SGPRS:]],
// CHECK:      "lds": 32768,
// CHECK-NEXT: "occupancy": 2,
// CHECK-NEXT: "max_occupancy": 8,

// CHECK:      .private_segment_fixed_size: [[#SCRATCH]]
// CHECK-NEXT: .sgpr_count: [[#SGPRS]]
// CHECK:      .vgpr_count: [[#VGPRS]]

// CHECK:      .LBB{{.*}} 37.00 {{.*}} loop calls pick
// CHECK:      in "pick"

void elsewhere(local int *);

__attribute__((noinline)) int pick(private int *from, int at) { return from[at & 63]; }

kernel void k(global int *out) {
  local int shared[8192];
  int kept[64];
  for (int i = 0; i < 64; i++) kept[i] = out[i];
#pragma nounroll
  for (int i = 0; i < 37; i++) out[i] = pick(kept, out[i]);
  elsewhere(shared);
}
