// By the estimate of pressure, the array does not fit beside the other values. A trial shows that it does.
// RUN: %device %lift %option -wavelift-goal=no-scratch -S %s -o - | FileCheck %s
// CHECK: ; ScratchSize: 0
extern "C" __attribute__((global)) void k(float *data, unsigned n) {
  constexpr int LIVE = 96;
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  float live[LIVE];
  struct { float sum; int count; } bins[9] = {};
#pragma unroll
  for (int i = 0; i < LIVE; i++) live[i] = data[i + lane];
#pragma nounroll
  for (unsigned step = 0; step < n; step++) {
    bins[step * step % 9].sum += live[0];
    bins[step % 9].count += lane;
#pragma unroll
    for (int i = 0; i < LIVE; i++) live[i] = live[i] * live[i] + step;
  }
  float sum = bins[n % 9].sum * bins[n % 9].count;
#pragma unroll
  for (int i = 0; i < LIVE; i++) sum = sum * sum + live[i];
  data[lane] = sum;
}
