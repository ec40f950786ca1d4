// Addresses that the loader knows become a table in constant memory.
// RUN: %runs_as_opencl
// LLVM 19 makes a vector of it first.
// RUN: FileCheck %s --check-prefixes=CHECK%if llvm-from-20 %{,TABLE%} < %t.s
// TABLE:      k.wavelift.table:
// TABLE-NEXT: .quad primes
// TABLE-NEXT: .quad squares+4
// CHECK:      .group_segment_fixed_size: 0{{$}}
// CHECK:      .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

constant u32 primes[8] = {2, 3, 5, 7, 11, 13, 17, 19}, squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

LANE {
  constant u32 *rows[6];
  for (int i = 0; i < 6; i++) rows[i] = (i % 2 ? squares : primes) + i;
  out[0] = rows[in[0] % 6][in[1] % 3];
}
