// Inlining may add three times the code that there was. One copy of the callee is not an addition.
// RUN: %opencl -xcl -I%cases/idioms -DCALLS=6 %unoptimised %s -o - | opt -passes=sroa -S -o %t.ll
// RUN: %no_scratch -pass-remarks=wavelift %t.ll -o %t.after.ll 2>&1 | FileCheck %s
// RUN: %same_as %t.ll %t.after.ll
// RUN: %opencl -xcl -I%cases/idioms -DCALLS=7 %unoptimised %s -o - | opt -passes=sroa -S -o %t.ll
// RUN: %no_scratch -pass-remarks=wavelift %t.ll -o /dev/null 2>&1 | not grep 'inlined to free'
// CHECK: 'stir', which is inlined to free it
#include "kernel.h"

#define TIMES_4(step) step step step step
#define TIMES_256(step) TIMES_4(TIMES_4(TIMES_4(TIMES_4(step))))

// About 1,300 instructions.
FN void stir(u32 *state, u32 key) {
  u32 x = state[key % 4];
  TIMES_256(x = (x ^ x >> 3) * key + (x << 5);)
  state[x % 4] = x;
}

LANE {
  u32 state[4] = {1, 2, 3, 4};
  TIMES_4(stir(state, in[state[0] % 16]);)
  stir(state, in[1]);
  stir(state, in[2]);
#if CALLS == 7
  stir(state, in[3]);
#endif
  out[0] = state[in[4] % 4];
}
