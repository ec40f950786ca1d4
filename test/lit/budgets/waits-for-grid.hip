// All the groups of a kernel that waits for the grid must fit at once, so it keeps stock's occupancy.
// It may wait through the hidden argument of cooperative groups, or on a counter of its own.
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w
// RUN: %{hip} %lift -O3 '-DCOUNTER=((unsigned *const *)__builtin_amdgcn_implicitarg_ptr())[11]' -S %s -o - | FileCheck %s
// RUN: %{hip} %lift -O3 -DCOUNTER=out+999 -DWAITS -S %s -o - | FileCheck %s
// RUN: %{hip} %lift -O3 -DCOUNTER=out+999 -S %s -o - | FileCheck %s --check-prefix=FREE
// CHECK: ; Occupancy: 8
// FREE: ; Occupancy: {{[4-7]}}
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void k(unsigned *out, const unsigned *in, unsigned n) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), bins[16] = {0};
  for (unsigned i = 0; i < n; i++) bins[in[i * 256 + x] % 16]++;
  unsigned *arrived = COUNTER;
  if (x == 0) {
    __atomic_fetch_add(arrived, 1, __ATOMIC_ACQ_REL);
#ifdef WAITS
    while (__atomic_load_n(arrived, __ATOMIC_ACQUIRE) < n) __builtin_amdgcn_s_sleep(1);
#endif
  }
  __builtin_amdgcn_s_barrier();
  out[x] = bins[in[x] % 16];
}
