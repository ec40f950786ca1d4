// A bound that ends the spills may leave fewer than half the waves.
// RUN: %device %lift %listed -S %s -o - | FileCheck %s
// CHECK: ; ScratchSize: 0
// CHECK: ; Occupancy: {{[23]}}

// Without the file, a remark says what a bound would gain.
// RUN: %device %lift -Rpass-missed=wavelift -S %s -o %t.s 2>&1 | FileCheck %s --check-prefix=UNLISTED
// UNLISTED: kernel 'k' has no launch bounds; with a bound of 256, scratch goes from {{[0-9]+}} to 0 bytes{{.*}}; run 'wavelift launches'

// The user's own request for waves binds, and the remark on the spills names it.
// RUN: %device %lift %listed -DWAVES=4 -Rpass-missed=wavelift -S %s -o %t.s 2>&1 | FileCheck %s --check-prefix=ASKS
// ASKS: is expected to spill {{.*}}, so that 4 waves fit; remove 'amdgpu_waves_per_eu' to end the spills
extern "C"
#ifdef WAVES
__attribute__((amdgpu_waves_per_eu(WAVES)))
#endif
__attribute__((global)) void k(float *out, const float *in) {
  constexpr int N = 12;
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  float tile[N][N] = {};
#pragma nounroll
  for (int step = 0; step < 32; step++) {
    float left[N], right[N];
#pragma unroll
    for (int i = 0; i < N; i++) left[i] = in[(step & 3) * 256 + i * 256 + lane], right[i] = in[step * 16 + i];
#pragma unroll
    for (int i = 0; i < N; i++)
#pragma unroll
      for (int j = 0; j < N; j++) tile[i][j] = __builtin_fmaf(left[i], right[j], tile[i][j]);
  }
#pragma unroll
  for (int i = 0; i < N; i++) {
    float row = 0;
#pragma unroll
    for (int j = 0; j < N; j++) row = __builtin_fmaf(row, 0.5f, tile[i][j]);
    out[i * 256 + lane] = row;
  }
}
