// A clang and an lld that lack LLVM's C API each promote, and the code is right.
// REQUIRES: static-llvm
// RUN: llvm-readelf --dynamic --dyn-syms %clang %llvm-prefix/bin/ld.lld > %t.symbols
// RUN: grep -c 'PassBuilder22registerModuleAnalyses' %t.symbols | grep -x 2
// RUN: not grep -E 'libLLVM|LLVMIsAInstruction' %t.symbols

// RUN: %opencl -O1 -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opencl -O3 %s -o %t.stock && %kernels %t.stock | FileCheck %s --check-prefix=STOCK
// STOCK: k scratch={{[1-9]}}

// DEFINE: %{judge} = %kernels %t.hsaco | FileCheck %s && %emulator check %t.ll %t.hsaco --shape 64
// RUN: %opencl -O3 %at-compile %s -o %t.hsaco && %{judge}
// RUN: %opencl -O3 -flto -c %s -o %t.o && %opencl -O3 -flto %at-link %t.o -o %t.hsaco && %{judge}
// CHECK: k scratch=0
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void k(global uint *out, global const uint *in) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  struct { uint sums[8]; ushort counts[8]; } s = {{0}, {0}};
  for (uint i = 0; i < 16; i++) {
    uint word = in[16 * lane + i];
    s.sums[word % 8] += word;
    s.counts[word / 8 % 8]++;
  }
  out[16 * lane] = s.sums[lane % 8] + s.counts[lane / 8];
}
