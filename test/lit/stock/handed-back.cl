// Stock LLVM's late pass gets a kernel back only if it would get each of its objects right.
// RUN: %opencl %lift -O3 -S -emit-llvm %s -o - | FileCheck %s

// CHECK: define {{.*}} @plain({{.*}} [[PLAIN:#[0-9]+]]
kernel void plain(global int *out) {
  int large[2000];
  large[out[0]] = 1, large[out[1]] = 2;
  out[0] = large[out[2]];
}

// It would give each lane 20 bytes of LDS, and so lose the alignment.
// CHECK:     define {{.*}} @ragged({{.*}} [[RAGGED:#[0-9]+]]
// CHECK-NOT: alloca {{.*}} align 16
// CHECK:     ret void
kernel void ragged(global int *out) {
  struct { char bytes[20]; } a __attribute__((aligned(16)));
  __builtin_memcpy(&a, out + 8 * __builtin_amdgcn_workitem_id_x(), 20);
  a.bytes[out[0]] = 1;
  __builtin_memcpy(out + 8 * __builtin_amdgcn_workitem_id_x(), &a, 20);
}

// CHECK:     attributes [[PLAIN]] =
// CHECK-NOT: promote-alloca
// CHECK-SAME: {{}$}}
// CHECK:     attributes [[RAGGED]] = {{.*}}-promote-alloca
