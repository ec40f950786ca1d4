// Stock LLVM's late pass gets a kernel back only if it would get each of its objects right.
// RUN: %opencl %lift -O3 -S -emit-llvm %s -o - | FileCheck %s

// CHECK: define {{.*}} @plain({{.*}} [[PLAIN:#[0-9]+]]
kernel void plain(global int *out) {
  int large[2000];
  large[out[0]] = 1, large[out[1]] = 2;
  out[0] = large[out[2]];
}

// It would compare an address in LDS with the null of scratch.
// CHECK: define {{.*}} @meets_null({{.*}} [[CLAIMED:#[0-9]+]]
kernel void meets_null(global int *out) {
  struct { int words[4]; char tag; } a;
  __builtin_memcpy(&a, out + 8 * __builtin_amdgcn_workitem_id_x(), sizeof a);
  private int *word = out[0] ? a.words + out[1] : 0;
  for (int i = 0; i < out[2]; i++) if (word) *word += out[i];
  __builtin_memcpy(out + 8 * __builtin_amdgcn_workitem_id_x(), &a, sizeof a);
}

// CHECK:      attributes [[PLAIN]] =
// CHECK-NOT:  {{promote-alloca|wavelift}}
// CHECK-SAME: {{}$}}
// CHECK:      attributes [[CLAIMED]] = {{.*}}"wavelift-claimed"
