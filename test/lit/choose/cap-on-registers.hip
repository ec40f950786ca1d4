// 260 words are live, of which the inner loop uses 120. The bare bound leaves one wave, and some
// spills at more waves are faster.
// RUN: %device %lift %listed -Rpass=wavelift -S %s -o %t.s 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.s
// REMARK: gets a bound of 256 {{.*}}, with registers capped for [[#]] waves
// CHECK: ; Occupancy: {{[23]}}
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  constexpr int HOT = 120, COLD = 140;
  unsigned lane = __builtin_amdgcn_workitem_id_x(), link = 0;
  unsigned hot[HOT], cold[COLD];
#pragma unroll
  for (int i = 0; i < HOT; i++) hot[i] = in[lane + i];
#pragma unroll
  for (int i = 0; i < COLD; i++) cold[i] = in[lane + 200 + i];
#pragma nounroll
  for (int round = 0; round < 2; round++) {
#pragma nounroll
    for (int step = 0; step < 48; step++) {
#pragma unroll
      for (int hop = 0; hop < 14; hop++) link = in[(link & 7) * 256 + lane];
#pragma unroll
      for (int i = 0; i < HOT; i++) hot[i] = (hot[i] ^ link) + hot[(i + 1) % HOT];
    }
#pragma unroll
    for (int i = 0; i < COLD; i++) cold[i] = (cold[i] ^ hot[i % HOT]) + cold[(i + 1) % COLD];
  }
  unsigned sum = 0;
#pragma unroll
  for (int i = 0; i < COLD; i++) sum = (sum << 1 | sum >> 31) ^ cold[i];
  out[lane] = sum;
}
