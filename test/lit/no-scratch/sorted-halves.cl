// A sort makes a long chain of writes to a vector of halves. The back end must still get through it.
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -mcpu=gfx803 -O2 -S %s -o - | FileCheck %s
// RUN: %runs_as_opencl
// CHECK: .private_segment_fixed_size: 0
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x(), r = in[x * 16];
  ushort a[11];
#pragma unroll
  for (int i = 0; i < 11; i++) a[i] = r = r * 1664525 + 1013904223;
  for (uint round = 0; round < in[1] % 3 + 1; round++) {
#pragma nounroll
    for (int i = 0; i < 10; i++) {
#pragma unroll
      for (int j = 0; j < 10 - i; j++)
        if (a[j + 1] > a[j]) { ushort t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
    }
    r += a[0] * 3 + a[5] * 5 + a[10];
  }
  out[x * 16] = r;
}
