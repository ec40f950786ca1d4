// A trial has the wave folds and the shields that follow promotion, so its ratio is that of the real
// code to a real stock compile. A remark names the kernel without its arguments.
// Under other versions no plan gains here.
// REQUIRES: llvm-22
// RUN: %compare %s --json -- -nogpuinc -nogpulib > %t.json
// RUN: python3 -c "import json; k = json.load(open(r'%t.json'))['files'][0]['kernels'][0]; \
// RUN:   print(f'ships at {k[\"time_ratio\"]:.2f}', *(r['message'] for r in k['remarks']), sep='\n')" | FileCheck %s
// CHECK: ships at [[RATIO:0\.[0-9]+]]
// CHECK: a plan for 'tally::count' {{.*}} it is modelled at [[RATIO]] (
namespace tally {
template <int N> __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void count(unsigned *data, unsigned n) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), bins[N] = {};
  for (unsigned i = 0; i < n; i++) bins[i * i % N] += data[i * 256 + lane];
  data[lane] = __builtin_amdgcn_readlane(n, 3) + bins[n % N];
}
template __attribute__((global)) void count<40>(unsigned *, unsigned);
}
