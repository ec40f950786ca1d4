// Under GlobalISel, a uniform index picks a 64-bit element, and not a register.
// RUN: %opencl -xcl -I%cases/idioms %unoptimised %s -o %t.input.ll
// RUN: %opencl -xcl -I%cases/idioms %lift -O3 -mllvm -global-isel %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 4
// RUN: %opencl -xcl -I%cases/idioms %lift -O3 -mllvm -global-isel %without=wide-index %s -o %t.bare && not %emulator check %t.input.ll %t.bare
#include "kernel.h"

LANE {
  u64 a[8];
  for (int i = 0; i < 8; i++) a[i] = all[i] * 0x100000003ul;
  a[all[8] % 8] = all[10];
  u64 v = a[all[9] % 8];
  out[0] = v;
  out[1] = v >> 32;
}
