// A variable in LDS or in a table is not contiguous where it was, so it has no location rather than
// a wrong one. One pinned to scratch keeps its own.
// DEFINE: %{compile} = %opencl %lift -O3 -g -Werror -c %s -o %t.o
// DEFINE: %{dump} = llvm-dwarfdump --name=squares %t.o | FileCheck %s --implicit-check-not=DW_AT_location
// RUN: %{compile} -DHOME='"lds"' && %{dump}
// RUN: %{compile} -DHOME='"constant"' && %{dump}
// RUN: %{compile} -DHOME='"scratch"' && llvm-dwarfdump --name=squares %t.o \
// RUN:   | FileCheck %s --check-prefixes=SCRATCH%if llvm-from-21 %{,TWICE%}

// CHECK:           DW_AT_name ("squares")
// SCRATCH:         DW_AT_location {{.*}}DW_OP_fbreg
// From LLVM 21, OpenCL emits a kernel twice: as an entry point and as a function.
// TWICE:           DW_AT_location {{.*}}DW_OP_fbreg
kernel void k(global uint *data) {
  __attribute__((annotate("wavelift-home=" HOME))) uint squares[12];
#pragma unroll
  for (uint i = 0; i < 12; i++)
    squares[i] = i * i;
  *data = squares[*data % 12];
}
