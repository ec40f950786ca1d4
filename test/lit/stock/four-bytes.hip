// Moving four bytes of an array that stays in scratch is worth no LDS.
// RUN: %same_as_stock_for_no-scratch
#define KERNEL extern "C" __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
KERNEL void keep(int *out, const int *in, int n) {
  int best[397], now[397], salt[96];  // salt is only register pressure
#pragma unroll
  for (int p = 0; p < 96; p++) salt[p] = in[LANE + 64 * p];
  for (int i = 0; i < n; i++) {
    int key = i;
#pragma unroll
    for (int p = 0; p < 96; p++) key = key * key + salt[p];
    for (int j = 0; j < n; j++) now[in[j * 64 + LANE]] = key;
    if (in[i + LANE] > i) for (int j = 0; j < 397; j++) best[j] = now[j];
  }
  for (int j = 0; j < 397; j++) out[LANE * 397 + j] = best[j];
}
