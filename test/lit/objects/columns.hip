// Stock LLVM makes one vector of a flat array of records. As an object, each column selects among 8.
// LLVM 19 makes no vector of it.
// UNSUPPORTED: llvm-19
// REDEFINE: %{goal} = speed
// RUN: %runs && FileCheck %s < %t.out
// CHECK: a vector in 'k' is placed again
// CHECK: .private_segment_fixed_size: 0{{$}}
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), podium[24] = {}, score = in[lane];
#pragma nounroll
  for (int i = 0; i < 20; i++) {
    score ^= score << 13, score ^= score >> 17, score ^= score << 5;
    unsigned first = (score & 7) * 3, next = score;
    for (int place = 0; place < 3; place++) {
      unsigned held = podium[first + place];
      podium[first + place] = held > next ? held : next;
      next = held > next ? next : held;
    }
  }
  for (int i = 0; i < 8; i++) out[i * 256 + lane] = podium[3 * i] ^ podium[3 * i + 1] >> 1 ^ podium[3 * i + 2] >> 2;
}
