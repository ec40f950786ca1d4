// A callee's registers count against a kernel that waits for the grid.
// RUN: %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w %lift -O3 -S %s -o - | FileCheck %s
// CHECK: .amdhsa_kernel k
// CHECK: ; Occupancy: 8
static __attribute__((device, noinline)) unsigned work(const unsigned *in, unsigned n, unsigned x) {
  unsigned bins[32] = {0};
  for (unsigned i = 0; i < n; i++) bins[in[i] % 32] += in[i * 256 + x];
  return bins[in[n] % 32];
}

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void k(unsigned *out, const unsigned *in, unsigned n, unsigned *arrived) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), result = work(in, n, x);
  if (x == 0) {
    __atomic_fetch_add(arrived, 1, __ATOMIC_ACQ_REL);
    while (__atomic_load_n(arrived, __ATOMIC_ACQUIRE) < n);
  }
  __builtin_amdgcn_s_barrier();
  out[x] = result;
}
