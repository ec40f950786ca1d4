// A callee that stays returns a pointer into its argument. Its variant returns the distance.
// RUN: %runs && FileCheck %s < %t.out
// CHECK: 'words{{.*}}' (32 bytes) in kernel 'k' is passed in registers to a copy of 'largest'
// CHECK: .private_segment_fixed_size: 0{{$}}

// One that may return another pointer is left alone.
// REDEFINE: %{flags} = -DOTHER
// RUN: %runs && FileCheck %s --check-prefix=OTHER < %t.out
// OTHER: 'words{{.*}}' (32 bytes) in kernel 'k' stays in scratch: it is passed to 'largest'
#include "kernel.h"

static __attribute__((device, noinline)) u32 *largest(u32 *words, u32 count, u32 *other) {
  u32 *best = words;
  for (u32 i = 1; i < count % 9; i++) best = words[i] > *best ? words + i : best;
#ifdef OTHER
  if (count & 16) return other;
#endif
  return best;
}

LANE {
  u32 words[8];
  for (int i = 0; i < 8; i++) words[i] = in[i];
  *largest(words, in[8], out + 1) = 1;
  out[0] = words[in[9] % 8];
}
