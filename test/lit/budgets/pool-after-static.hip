// The launch adds LDS of any size, which the kernel finds after its static LDS, or at a fixed address.
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -Rpass=wavelift -S %s -o - 2>&1 | FileCheck %s
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 -Xclang -mllvm -Xclang -wavelift-goal=no-scratch -Rpass=wavelift '-D__builtin_amdgcn_groupstaticsize()=64' -S %s -o - 2>&1 | FileCheck %s
// CHECK: it finds LDS by address
// CHECK: ; LDSByteSize: 0 bytes
typedef __attribute__((address_space(3))) unsigned Shared;

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256)))
void k(unsigned *out, const unsigned *in, unsigned n) {
  Shared *pool = (Shared *)(unsigned long)__builtin_amdgcn_groupstaticsize();
  unsigned lane = __builtin_amdgcn_workitem_id_x(), bins[8];
  __builtin_memcpy(bins, in + 8 * lane, sizeof bins);
  pool[lane] = in[lane];
  __builtin_amdgcn_s_barrier();
  for (unsigned i = 0; i < n; i++) bins[in[i * 256 + lane] % 8]++;
  out[lane] = bins[pool[lane ^ 1] % 8];
}
