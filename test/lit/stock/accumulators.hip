// Four accumulators that unrolling takes apart keep the code that they have under stock LLVM.
// RUN: %same_as_stock_for_speed
#define KERNEL extern "C" __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
struct alignas(16) F4 { float x, y, z, w; };
KERNEL void dots(float *out, const F4 *in, int n) {
  __attribute__((shared)) F4 p[16 * 33], q[16 * 32];
  unsigned x = LANE, y = __builtin_amdgcn_workitem_id_y();
  float best = 0;
  for (int t = 0; t < n; t++) {
    p[x * 33 + y] = in[t + x]; q[y * 32 + x] = in[t + y];
    __builtin_amdgcn_s_barrier();
    float acc[4];
    for (int r = 0; r < 4; r++) acc[r] = 0;
    for (int k = 0; k < 32; k++) {
      F4 u = p[x * 33 + k];
      for (int r = 0; r < 4; r++) {
        F4 v = q[(4 * y + r) * 32 + k];
        acc[r] += u.x * v.x; acc[r] += u.y * v.y; acc[r] += u.z * v.z; acc[r] += u.w * v.w;
      }
    }
    for (int r = 0; r < 4; r++) if (acc[r] > best) best = acc[r];
  }
  out[x] = best;
}
