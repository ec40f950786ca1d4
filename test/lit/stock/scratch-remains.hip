// One array must stay in scratch, so no-scratch gives up no wave for the other.
// RUN: %same_as_stock_for_no-scratch
#define KERNEL extern "C" __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
KERNEL void paths(float *out, const float *in, int n, int m) {
  float big[2000], cur[80];
  for (int i = 0; i < n; i++) cur[i] = in[i * 64 + LANE];
  for (int s = 0; s < m; s++)
    for (int i = s + 1; i < n; i++) big[s * n + i] = cur[i] *= cur[s] + in[i];
  float r = 0;
  for (int s = m * n; s > 0; s--) r = r * 0.5f + big[s];
  out[LANE] = r + cur[m];
}
