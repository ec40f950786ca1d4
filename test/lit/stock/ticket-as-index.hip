// The code generator makes an atomic operation a plain load just before stock's late pass.
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w
// RUN: %{hip} %unoptimised %s -o %t.input.ll
// RUN: %{hip} %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 2
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void k(unsigned *out, const unsigned *in) {
  unsigned x = __builtin_amdgcn_workitem_id_x() * 16, slots[8];
  for (int i = 0; i < 8; i++) slots[i] = in[i] % 8;
  unsigned ticket = __atomic_fetch_add(&slots[in[8] % 8], 1, __ATOMIC_RELAXED);
  slots[ticket] = in[x];
  out[x] = slots[in[9] % 8];
}
