// Constant sizes are found through objects, templates, helpers and choices.
// RUN: rm -f %t.json
// RUN: %launches %s -o %t.json -- %mini-hip | FileCheck %s
// RUN: FileCheck --check-prefix=FILE %s < %t.json

__global__ void a_plain() {}
__global__ void b_object() {}
__global__ void c_macro() {}
extern "C" __global__ void d_function() {}
static __global__ void e_helper() {}
__global__ void f_passed() {}
__global__ void g_chosen() {}
__global__ void h_first() {}
__global__ void h_second() {}
template <int N> __global__ void i_template() {}
__global__ void j_long_helper() {}

// CHECK:      a_plain 64, 256 proved
// CHECK-NEXT: b_object 8x4x2 proved
// CHECK-NEXT: c_macro 16x16 proved
// CHECK-NEXT: d_function 96 proved
// CHECK-NEXT: e_helper 32x2, 32x4 proved
// CHECK-NEXT: f_passed 192 proved
// CHECK-NEXT: g_chosen 64, 128 proved
// CHECK-NEXT: h_first 320 proved
// CHECK-NEXT: h_second 320 proved
// CHECK-NEXT: i_template<512> 512 proved
// CHECK-NEXT: i_template<64> 64 proved
// CHECK-NEXT: j_long_helper 48, 80 proved

// A template's bound is that of its largest instance.
// CHECK: a_plain __launch_bounds__(256)
// CHECK: i_template __launch_bounds__(512)
// CHECK: Sizes are known for 12 of 12 kernels.
// CHECK: A launch larger than its kernel's bound fails at run time.

// FILE:      "version": 1,
// FILE:      "_Z7a_plainv": {
// FILE-NEXT:   "name": "a_plain()",
// FILE-NEXT:   "group_sizes": {{\[\[}}64, 1, 1], [256, 1, 1]],
// FILE-NEXT:   "origin": "proved"

static int rows = 2;
void work(int);

static void helper(const dim3 &group) { e_helper<<<1, group>>>(); }
template <typename Kernel> void launch(Kernel kernel, int size) { kernel<<<1, size>>>(); }
template <int N> void instance() { i_template<N><<<1, N>>>(); }

#define TEN(code) code code code code code code code code code code
__attribute__((noinline)) static void long_helper(int size) {
  TEN(TEN(work(size);))
  j_long_helper<<<1, size + 16>>>();
}

int main(int count, char **) {
  a_plain<<<count, 256>>>();
  for (int i = 0; i < count; i++) a_plain<<<count, 64>>>();
  dim3 group(8);
  group.y = 4;
  group.z = rows;
  b_object<<<1, group>>>();
  hipLaunchKernelGGL(c_macro, count, dim3(16, 16), 0, 0);
  hipFuncSetAttribute((const void *)d_function, 0, 0);
  hipLaunchKernel((const void *)d_function, count, 96, nullptr, 0, 0);
  helper({32, 2});
  helper({32, 4});
  launch(f_passed, 192);
  g_chosen<<<1, (count > 2 ? 64 : 128)>>>();
  (count > 3 ? h_first : h_second)<<<1, 320>>>();
  instance<64>();
  instance<512>();
  long_helper(32);
  long_helper(64);
}
