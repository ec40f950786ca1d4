// Each lane keeps what its own last trip wrote into a vector that stock LLVM has made.
// RUN: %opencl -xcl -I%cases/idioms %unoptimised %s -o %t.input.ll
// RUN: %opencl -xcl -I%cases/idioms %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 4
// RUN: %if llvm-from-22 %{ %opencl -xcl -I%cases/idioms %lift %without=value-after-loop -O3 %s -o %t.bare && not %emulator check %t.input.ll %t.bare %}
// RUN: %opencl -xcl -I%cases/idioms -DT=u8 %unoptimised %s -o %t.input.ll
// RUN: %opencl -xcl -I%cases/idioms -DT=u8 %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 4
#include "kernel.h"
#ifndef T
#define T u32
#endif

LANE {
  T a[3];
  for (int j = 0; j < 3; j++) a[j] = in[j];
  for (u32 i = 0, end = in[8] & 7; i < end; i++) {
    a[2] = all[0] ^ i;
    a[all[3] % 3] = all[2] + i;
    a[0] = all[0] ^ i;
  }
  out[0] = a[0] + a[all[9] % 3] + 1;
}
