// The report says when the runtime allocates a kernel's scratch again for each dispatch.

// DEFINE: %{run} = %compare %s --json
// RUN: %{run} --mcpu gfx90a -- -nogpulib -DWORDS=256 | FileCheck %s --check-prefix PAST
// PAST: HSA_SCRATCH_SINGLE_LIMIT
// PAST: "reallocates_scratch": true
// RUN: %{run} --mcpu gfx90a -- -nogpulib -DWORDS=256 | grep '"name": "LargeScratch"'

// It keeps less than that, and any amount on a processor that reclaims scratch asynchronously.
// RUN: %{run} --mcpu gfx90a -- -nogpulib -DWORDS=128 | FileCheck %s --check-prefix KEPT
// RUN: %{run} --mcpu gfx942 -- -nogpulib -DWORDS=256 | FileCheck %s --check-prefix KEPT
// KEPT-NOT: HSA_SCRATCH_SINGLE_LIMIT
// KEPT:     "reallocates_scratch": false

kernel void k(global uint *out) {
  volatile uint words[WORDS];
  words[out[0]] = 1;
  out[0] = words[out[1]];
}
