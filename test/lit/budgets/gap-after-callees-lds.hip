// A callee's LDS comes first, and the kernel's aligned tile after a gap, which takes room too.
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx1100 %lift -O3 -S %s -o - | FileCheck %s
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx1100 %lift -O3 -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -S %s -o - | FileCheck %s
// CHECK: LDSByteSize: 6{{[2-5][0-9][0-9][0-9]}} bytes
__attribute__((device, noinline)) unsigned ticket() {
  __attribute__((shared)) unsigned next;
  return __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
}

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64)))
void k(unsigned *out, const unsigned *in, unsigned n) {
  __attribute__((shared, aligned(1024))) unsigned tile[15360];
  unsigned lane = __builtin_amdgcn_workitem_id_x(), bins[15] = {};
  tile[in[lane] % 15360] = ticket();
  __builtin_amdgcn_s_barrier();
  for (unsigned i = 0; i < n; i++) bins[in[i * 64 + lane] % 15]++;
  out[lane] = bins[tile[lane] % 15];
}

// A second caller makes the back end lay out the callee's LDS apart from the kernel's.
extern "C" __attribute__((global)) void other(unsigned *out) { *out = ticket(); }
