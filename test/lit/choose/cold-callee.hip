// A callee is judged with its kernel, which would lose most of its waves for a path that never runs.
// RUN: %clang -xhip --offload-arch=gfx906 --cuda-device-only -nogpuinc -nogpulib -O3 -S %s -o %t.stock.s
// RUN: %clang -xhip --offload-arch=gfx906 --cuda-device-only -nogpuinc -nogpulib -O3 -S %s -o %t.s %lift
// RUN: cat %t.stock.s %t.s | FileCheck %s
// CHECK: ; Occupancy: [[#STOCK:]]
// CHECK: ; Occupancy: [[#STOCK]]
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define X __builtin_amdgcn_workitem_id_x()
template <int T> __attribute__((device, noinline)) unsigned repair(const unsigned *in, unsigned s) {
  struct { unsigned key, value; } t[T];
#pragma unroll
  for (int i = 0; i < T; i++) t[i] = {in[i], s + i};
  for (unsigned i = 0; i < in[99]; i++) { s += t[s % T].value; t[(s >> 8) % T].key ^= s; }
  return s + t[s % T].key;
}
#define K(T) KERNEL chase##T(unsigned *out, const unsigned *in, unsigned n) { \
  unsigned at = X; \
  for (unsigned i = 0; i < n; i++) at = in[at]; \
  if (__builtin_expect(at == ~0u, 0)) at = repair<T>(in, n); \
  out[X] = at; }
K(20)
