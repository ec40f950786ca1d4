// A saved stack pointer is rounded down to a multiple of 64. With `pair` in registers, that is below
// `cells`, on which the second trip's array must not land.
// REQUIRES: llvm-from-20
// DEFINE: %{hip} = %clang -xhip --offload-arch=gfx942 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib -w
// RUN: %{hip} %unoptimised %s -o %t.input.ll
// RUN: %{hip} %lift -O2 -S %s -o %t.s
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
#define PIN(home) __attribute__((annotate("wavelift-home=" home)))

extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), s = in[x];
  PIN("scratch") unsigned cells[8];
  PIN("registers") unsigned pair[12];
  __builtin_memcpy(cells, in + x, sizeof cells);
  __builtin_memcpy(pair, in + x + 8, sizeof pair);
#pragma nounroll
  for (unsigned trip = 0; trip < 2; trip++) {
    // The compiler cannot bound this length, which is 4.
    unsigned length = 4;
    asm("" : "+s"(length));
    unsigned row[length];
    for (unsigned j = 0; j < length; j++) row[j] = s + j;
    s += row[s % length];
  }
  out[x] = cells[s % 8] + pair[s % 12];
}
