// On gfx1250, four SIMDs share one LDS, so these bins would leave each an eighth of its waves.
// Older versions do not describe this processor.
// REQUIRES: llvm-from-22
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx1250 %lift -O3 -S %s -o - | FileCheck %s
// CHECK: ; LDSByteSize: 0 bytes
// CHECK: ; Occupancy: 16
extern "C" __attribute__((global, amdgpu_flat_work_group_size(256, 256)))
void k(unsigned *out, const unsigned *in, unsigned n) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), bins[256] = {};
  for (unsigned i = 0; i < n; i++) bins[in[i * 256 + lane] % 256]++;
  out[lane] = bins[in[lane] % 256];
}
