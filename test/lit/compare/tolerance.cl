// The tolerance may be a fraction. The second side has one instruction more than 40.

// DEFINE: %{run} = %status %two-sides %s --mcpu gfx942 --json --fail-on-regression --tolerance
// RUN: %{run} 2.25 | FileCheck %s -DPERCENT=2.25 -DSTATUS=1
// RUN: %{run} 2.75 | FileCheck %s -DPERCENT=2.75 -DSTATUS=0
// RUN: %{run} 3 | FileCheck %s -DPERCENT=3 -DSTATUS=0
// CHECK: "tolerance_percent": [[PERCENT]],
// CHECK: exit status [[STATUS]]

// RUN: %{run} -1 | FileCheck %s --check-prefix BAD
// RUN: %{run} nan | FileCheck %s --check-prefix BAD
// RUN: %{run} 2,5 | FileCheck %s --check-prefix BAD
// BAD: expected a percentage of 0 or more, such as 5 or 2.5
// BAD: exit status 2

kernel void k() {
#pragma unroll
  for (int i = 0; i < 39; i++) __builtin_amdgcn_s_sleep(1);
#ifdef SECOND_SIDE
  __builtin_amdgcn_s_sleep(1);
#endif
}
