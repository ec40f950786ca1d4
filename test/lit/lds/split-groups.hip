// In threadgroup split mode nothing may allocate LDS.
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w
// RUN: %{hip} %lift -O3 -mtgsplit -S %s -o - | FileCheck %s
// RUN: %{hip} %lift -O3 -mtgsplit -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -S %s -o - | FileCheck %s
// RUN: %{hip} %lift -O3 -S %s -o - | FileCheck %s --check-prefix=WHOLE
// CHECK: .group_segment_fixed_size: 0
// WHOLE: .group_segment_fixed_size: {{[1-9]}}
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void k(unsigned *out, const unsigned *in, unsigned n) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), bins[16] = {0};
  for (unsigned i = 0; i < n; i++) bins[in[i * 256 + x] % 16]++;
  out[x] = bins[in[x] % 16];
}
