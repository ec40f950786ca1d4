// 160 registers of values, where a work-group of 1024 leaves 128.
#define LANE __builtin_amdgcn_workitem_id_x()
#ifndef BOUND
#define BOUND 1024
#endif
#ifndef N
#define N 80
#endif

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, BOUND))) void
wide(double *out, const double *in, int n) {
  double s[N];
#pragma unroll
  for (int k = 0; k < N; k++) s[k] = in[k * 64 + LANE];
#pragma nounroll
  for (int i = 0; i < n; i++)
#pragma unroll
    for (int k = 0; k < N; k++) s[k] = s[k] * s[(k + 7) % N] + in[i];
#pragma unroll
  for (int k = 0; k < N; k++) out[k * 64 + LANE] = s[k];
}
