// All the groups of a kernel that waits for the grid must fit at once, so it keeps stock's occupancy.
// It may wait through the hidden argument of cooperative groups, or on a counter of its own.
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w %lift -O3 -S %s -o -
// RUN: %{hip} '-DCOUNTER=((unsigned *const *)__builtin_amdgcn_implicitarg_ptr())[11]' -DTHEN= | FileCheck %s
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=while (peek(arrived) < n)' | FileCheck %s
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=while (far_peek(arrived) < n)' | FileCheck %s
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=while (raw_peek(arrived) < n)' | FileCheck %s
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=while (swap(arrived, n, 0) != n)' | FileCheck %s
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=while (*arrived < n) __builtin_amdgcn_fence(5, "agent")' | FileCheck %s
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=unsigned v; while (!(v = peek(arrived))); __atomic_fetch_add(out, v, 0)' | FileCheck %s
// CHECK: .amdhsa_kernel k
// CHECK: ; Occupancy: 8

// A loop that updates a word waits for nobody.
// RUN: %{hip} -DCOUNTER=out+999 -DTHEN= | FileCheck %s --check-prefix=FREE
// RUN: %{hip} -DCOUNTER=out+999 '-DTHEN=for (unsigned old, now = peek(out); old = now, (now = swap(out, old, old * n)) != old;)' | FileCheck %s --check-prefix=FREE
// FREE: ; Occupancy: {{[4-7]}}
#define DEVICE static __attribute__((device))
DEVICE unsigned peek(unsigned *word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
DEVICE __attribute__((noinline)) unsigned far_peek(unsigned *word) { return peek(word); }
DEVICE unsigned raw_peek(unsigned *word) {
  unsigned seen;
  asm volatile("global_load_dword %0, %1, off sc0 sc1\ns_waitcnt vmcnt(0)" : "=v"(seen) : "v"(word) : "memory");
  return seen;
}
DEVICE unsigned swap(unsigned *word, unsigned old, unsigned next) { return __sync_val_compare_and_swap(word, old, next); }

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void k(unsigned *out, const unsigned *in, unsigned n) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), bins[16] = {0};
  for (unsigned i = 0; i < n; i++) bins[in[i * 256 + x] % 16]++;
  unsigned *arrived = COUNTER;
  if (x == 0) {
    __atomic_fetch_add(arrived, 1, __ATOMIC_ACQ_REL);
    THEN;
  }
  __builtin_amdgcn_s_barrier();
  out[x] = bins[in[x] % 16];
}
