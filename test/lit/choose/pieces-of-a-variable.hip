// SROA splits two tables into scalars, and drops their debug records. They get one remark, by name.
// LLVM 19 keeps these tables whole.
// UNSUPPORTED: llvm-19
// RUN: %device %lift -g -Rpass-missed=wavelift -S %s -o %t.s 2>&1 | FileCheck %s --implicit-check-not=remark:
// CHECK: remark: 'warm, cool' ({{[0-9]+}} bytes) in function 'blend' stays in scratch
__attribute__((device, noinline)) static double blend(const double *w, double t, int hot) {
  constexpr int N = 20;
  double warm[N], cool[N], *use;
#pragma unroll
  for (int i = 0; i < N; i++) warm[i] = w[i] * t + i;
  if (hot) use = warm;
  else {
#pragma unroll
    for (int i = 0; i < N; i++) cool[i] = w[N + i] / t;
    use = cool;
  }
  double s = 0;
  for (int r = 0; r < hot + 3; r++)
#pragma unroll
    for (int i = 0; i < N; i++) s = s * use[i] + w[r * N + i];
  return s;
}
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64))) void mix(const double *w, double *io, int hot) {
  int me = __builtin_amdgcn_workitem_id_x();
  io[me] = blend(w + me * 64, io[me], hot);
}
