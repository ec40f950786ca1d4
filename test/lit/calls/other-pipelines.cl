// The helper is in another file, so only the link can make a variant of it.
// DEFINE: %{compile} = %opencl -I%cases/idioms -g %s
// RUN: %{compile} -g0 %unoptimised -DHELPER -DKERNEL_TOO -o %t.input.ll
// RUN: %{compile} -O2 -flto -c -DHELPER -o %t.helper.o
// RUN: %{compile} -O2 -flto -c -DKERNEL_TOO -o %t.kernel.o
// RUN: ld.lld -shared -plugin-opt=mcpu=gfx942 --load-pass-plugin=%plugin -mllvm -load=%plugin \
// RUN:   -mllvm -wavelift-goal=no-scratch %t.helper.o %t.kernel.o -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --seeds 2
// RUN: llvm-readelf --notes %t.hsaco | FileCheck %s
// CHECK: .private_segment_fixed_size: 0{{$}}

// A pass manager that walks the call graph must not meet a new function.
// RUN: opt -O1 %t.input.ll | %opt -passes='cgscc(function(wavelift-promote-alloca<goal=no-scratch>))' -S -o %t.ll
// RUN: %same_as --shape 16x4x4 %t.input.ll %t.ll

unsigned bump(private unsigned *counts, unsigned key);

#ifdef HELPER
__attribute__((noinline)) unsigned bump(private unsigned *counts, unsigned key) {
  return counts[key % 8] += key;
}
#endif

#ifdef KERNEL_TOO
#include "kernel.h"

LANE {
  u32 counts[8];
  for (int i = 0; i < 8; i++) counts[i] = in[i];
  out[0] = bump(counts, in[8]);
  out[1] = counts[in[9] % 8];
}
#endif
