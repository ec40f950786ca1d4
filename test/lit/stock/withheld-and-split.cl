// An array is withheld from the early pass, and SROA splits it behind a phi of pointers. It still moves.
// RUN: %opencl %lift -O3 -S %s -o - | FileCheck %s
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 %s -o %t.hsaco && %emulator check %t.input.ll %t.hsaco --seeds 2
// CHECK: .private_segment_fixed_size: 0
kernel void k(global uint *restrict out, global const uint *restrict in) {
  uint x = __builtin_amdgcn_workitem_id_x(), seed = in[x];
  for (uint round = 0; round < in[1] % 64; round++) {
    float rank[5];
    for (int i = 0; i < 5; i++) {
#pragma unroll
      for (int mix = 0; mix < 4; mix++) seed = (seed ^ seed >> (mix % 13 + 3)) * (2 * mix + 0x9e3779b1u);
      rank[i] = seed;
    }
    for (int i = 1; i < 5; i++) {
      float held = rank[i];
      int at = i;
      for (; at > 0 && rank[at - 1] > held; at--) rank[at] = rank[at - 1];
      rank[at] = held;
    }
    seed += (uint)(rank[0] * 0.25f + rank[2] * 0.5f + rank[4] * 0.125f);
  }
  out[x] = seed;
}
