// A launch of less than a wave gets the bound of a whole one, so that both sides run the same lanes.
// RUN: echo '{"version": 1, "kernels": {"k": {"group_sizes": [[8, 1, 1]]}}}' > %t.json
// RUN: %device -S %s -o - %lift %option -wavelift-launches=%t.json | FileCheck %s
// CHECK: .max_flat_workgroup_size: 64
// CHECK: .private_segment_fixed_size: 0
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), bins[40] = {};
  for (unsigned i = 0; i < 1000; i++) bins[in[i * 8 + x] % 40]++;
  out[x] = bins[in[x] % 40];
}
