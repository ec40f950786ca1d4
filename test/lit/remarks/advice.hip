// Advice names the change that works, and following it moves the variable.
// DEFINE: %{compile} = %hip --cuda-device-only %lift -O3 -S %s -o - -Rpass-missed=wavelift
// DEFINE: %{no-scratch} = -Xclang -mllvm -Xclang -wavelift-goal=no-scratch

// RUN: %{compile} -DN=100 2>&1 | FileCheck %s --check-prefix=GOAL
// RUN: %{compile} -DN=100 %{no-scratch} | FileCheck %s --check-prefix=FREED
// GOAL: stays in scratch: {{.*}}; set the goal 'no-scratch' to move it

// RUN: %{compile} -DN=400 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: %{compile} -DN=400 %{no-scratch} 2>&1 | FileCheck %s --check-prefix=BOUND
// RUN: %{compile} -DN=400 %{no-scratch} -DBOUND=64 | FileCheck %s --check-prefix=FREED
// RUN: %{compile} -DN=400 %{no-scratch} -DBOUND=128 2>&1 | FileCheck %s --check-prefix=BOUND
// BOTH:  stays in scratch: {{.*}}; set the goal 'no-scratch' and launch bounds of 64 to move it
// BOUND: stays in scratch: {{.*}}; set launch bounds of 64 to move it

// RUN: %{compile} -DN=1500 2>&1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: (6000 bytes) {{.*}}; make it smaller, as no goal or launch bounds would move it

// FREED: .private_segment_fixed_size: 0

#ifndef BOUND
#define BOUND 1024
#endif

extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, BOUND))) void
rows(int *out, const int *in, int n) {
  int row[N], lane = __builtin_amdgcn_workitem_id_x();
#pragma nounroll
  for (int i = 0; i < n; i++) row[i] = in[i * 64 + lane];
  out[lane] = row[in[lane]];
}
