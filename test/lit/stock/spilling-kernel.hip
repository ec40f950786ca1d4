// A kernel that spills already gets neither more spills nor LDS.
// RUN: %same_as_stock_for_speed
#define KERNEL extern "C" __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
KERNEL void column(float *out, const float *in, int n, int m) {
  constexpr int S = 110;  // s is only register pressure
  float s[S], a[4], b[4], c[4], d[4], e[4], f[4], g[4], h[4], p[4], q[4], r[4], u[4];
#pragma unroll
  for (int k = 0; k < S; k++) s[k] = in[k * 64 + LANE];
  for (int i = 0; i < n; i++) {
#define ALL(X) X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h) X(p) X(q) X(r) X(u)
    float v = s[0];
#define PUT(x) x[k] = v = v * v + in[k];
    for (int k = 0; k < m; k++) { ALL(PUT) }
#define GET(x) v = v * x[k] + 1;
    for (int k = m - 1; k >= 0; k--) { ALL(GET) }
#pragma unroll
    for (int k = 0; k < S; k++) s[k] = s[k] * s[(k + 7) % S] + v;
  }
#pragma unroll
  for (int k = 0; k < S; k++) out[k * 64 + LANE] = s[k];
}
