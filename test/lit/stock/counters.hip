// Twelve counters become a vector early, as under stock LLVM, so the loop is not vectorised.
// RUN: %same_as_stock_for_speed
#define KERNEL extern "C" __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
KERNEL void count(float *out, const unsigned *a, const unsigned *b, int n, int step) {
  unsigned c[12];
  for (int k = 0; k < 12; k++) c[k] = 0;
#pragma unroll 1
  for (int i = 0; i < n; i += 2 * step) {
    unsigned x = a[i + LANE], y = b[i + LANE];
#define C(k) c[k] += __builtin_popcount((x >> k) & y);
    C(0) C(1) C(2) C(3) C(4) C(5) C(6) C(7) C(8) C(9) C(10) C(11)
  }
  float s = 0;
#pragma unroll
  for (int k = 0; k < 12; k++) s += __builtin_sqrtf(c[k]);
  out[LANE] = s;
}
