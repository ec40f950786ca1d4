// In OpenCL 2.0, a private address as a number has no aperture, and a plain pointer is generic.
// The reference is the same text as OpenCL 1.2, where that pointer is private.
// RUN: %opencl -xcl -cl-std=CL1.2 -I%cases/idioms %unoptimised %S/../no-scratch/address-as-number.c -o %t.ll
// RUN: %opencl -xcl -I%cases/idioms -O3 %lift -mllvm -wavelift-goal=no-scratch -S %S/../no-scratch/address-as-number.c -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco && %emulator check %t.ll %t.hsaco --seeds 2
// CHECK: .private_segment_fixed_size: 0{{$}}
