// The same array goes to whichever home it is pinned to, and holds the same values there.
// DEFINE: %{strict} = %lift -O3 -Werror %s
// RUN: %opencl -x cl %{strict} -o %t.opencl && %kernels %t.opencl | FileCheck %s
// RUN: %hip --cuda-device-only --no-gpu-bundle-output -c %{strict} -o %t.hip && %kernels %t.hip | FileCheck %s
// RUN: %opencl -x cl %unoptimised %s -o %t.input.ll
// RUN: %opencl -x cl %{strict} -emit-llvm -S -o %t.ll && %same_as %t.input.ll %t.ll
// RUN: FileCheck %s --check-prefix=TABLE --implicit-check-not='@in_{{.*}}wavelift.table =' < %t.ll
#include "Inputs/device.h"

#define PINNED(home)                                                       \
  KERNEL void in_##home(GLOBAL unsigned *out, GLOBAL const unsigned *in) { \
    HOME(#home) unsigned squares[12];                                      \
    _Pragma("unroll") for (unsigned i = 0; i < 12; i++) squares[i] = i * i; \
    out[LANE] = squares[in[LANE] % 12];                                    \
  }

// CHECK: in_constant scratch=0 lds=0
// TABLE: @in_constant.wavelift.table =
PINNED(constant)

// CHECK: in_lds scratch=0 lds=3072
PINNED(lds)

// CHECK: in_registers scratch=0 lds=0
PINNED(registers)

// CHECK: in_scratch scratch={{[1-9][0-9]*}} lds=0
PINNED(scratch)
