// A shuffle from one lane becomes a readlane if a lone wave would wait for each, and stays if other
// waves hide that wait.
// RUN: %device -S %s -o - %lift -DWAVES=1 | FileCheck %s --implicit-check-not=ds_bpermute
// RUN: %device -S %s -o - %lift -DWAVES=8 | FileCheck %s --check-prefix=STAYS --implicit-check-not=v_readlane
// CHECK: v_readlane_b32
// STAYS: ds_bpermute_b32
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64), amdgpu_waves_per_eu(WAVES, WAVES)))
void k(unsigned *out) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), row = out[lane];
#pragma nounroll
  for (int round = 0; round < 100; round++)
#pragma unroll
    for (int from = 0; from < 3; from++)
      row += __builtin_amdgcn_ds_bpermute((from + (out[64 + lane] << 6)) << 2, row) * 0x9e3779b9u >> 7;
  out[lane] = row;
}
