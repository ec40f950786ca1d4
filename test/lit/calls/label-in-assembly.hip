// A copy of the helper would define the label in its assembly a second time.
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w
// RUN: %{hip} %lift -O3 %s -o %t.hsaco
// RUN: %{hip} %lift -O3 -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -S %s -o - | FileCheck %s
// CHECK:     skip_nap:
// CHECK-NOT: skip_nap:
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256)))

static __attribute__((device, noinline)) unsigned bump(unsigned *counts, unsigned key) {
  asm volatile("s_cbranch_scc0 skip_nap\n s_sleep 1\nskip_nap:");
  return counts[key % 8] += key;
}
static __attribute__((device, always_inline)) void body(unsigned *out, const unsigned *in) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), counts[8];
  for (int i = 0; i < 8; i++) counts[i] = in[x * 16 + i];
  out[x * 2] = bump(counts, in[x * 16 + 8]);
  out[x * 2 + 1] = counts[in[x * 16 + 9] % 8];
}
KERNEL void k(unsigned *out, const unsigned *in) { body(out, in); }
KERNEL void k2(unsigned *out, const unsigned *in) { body(out, in + 1); }
