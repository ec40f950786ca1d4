// A copy to a byte offset is four unaligned stores in scratch, and thousands of selects in registers.
// RUN: %wavelift compare --plugin %plugin --clang %clang --mcpu gfx942 --fail-on-regression %s -- -nogpuinc
// RUN: %clang -nogpuinc -nogpulib -x hip --offload-device-only --offload-arch=gfx942 %lift -O3 -S %s -o - | FileCheck %s
// CHECK: scratch_store_dwordx4
// CHECK: ; codeLenInByte = {{[0-9][0-9][0-9]$}}
#ifndef COPIES
#define COPIES 4
#endif
extern "C" __attribute__((global)) void append(unsigned *__restrict out, const unsigned char *__restrict in) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), s = out[x];
  unsigned char buffer[128] = {};
#pragma unroll
  for (int i = 0; i < COPIES; i++) {
    __builtin_memcpy(buffer + (s & 63), in + (x * COPIES + i) * 64, 64);
    s += buffer[s >> 8 & 127];
  }
  out[x] = s;
}
