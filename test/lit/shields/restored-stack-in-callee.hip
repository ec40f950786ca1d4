// Moving the kernel's array shifts the callee's frame, whose end a restored stack must not overlap.
// REQUIRES: llvm-from-20
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w
// RUN: %{hip} %unoptimised %s -o %t.input.ll
// RUN: %{hip} %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
// RUN: %{hip} %lift %without=restored-stack -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare --shape 64
// RUN: %{hip} %lift -O3 -DKIND=optnone %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
#ifndef KIND
#define KIND
#endif
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64)))
static __attribute__((device, noinline, KIND)) unsigned smooth(const unsigned *in, unsigned s, unsigned length, unsigned trips) {
  unsigned cells[40];
  __builtin_memcpy(cells, in, sizeof cells);
#pragma nounroll
  for (unsigned trip = 0; trip < trips; trip++) {
    unsigned row[length];
    for (unsigned j = 0; j < length; j++) row[j] = s + j;
    s += row[s % length];
  }
  for (unsigned j = 0; j < trips * 20; j++) s += cells[(s + j) % 40];
  return s;
}
KERNEL void k(unsigned *out, const unsigned *in) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), bins[36] = {0}, length = 12;
  asm("" : "+s"(length));
  for (unsigned i = 0, n = 100 + in[0] % 8; i < n; i++) bins[in[x + i] % 36]++;
  out[x] = smooth(in + x, bins[in[x] % 36], length, length / 6);
}
