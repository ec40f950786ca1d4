// LDS that is free for a large work-group starves a small one. The report says which size it assumed.

// DEFINE: %{run} = %two-sides %s --mcpu gfx942
// RUN: %{run} -- -nogpulib -nogpuinc | FileCheck %s --check-prefix WORST
// WORST: open {{.*}} 8 → 0.5 {{.*}} 64*
// WORST: bounded {{.*}} 8 → 2 {{.*}} 256{{$}}
// WORST: * marks a kernel without launch bounds

// A size that a kernel's bound forbids does not count for it.
// RUN: %{run} --group-size 1024 --json -- -nogpulib -nogpuinc | FileCheck %s --check-prefix GIVEN
// GIVEN:     "demangled": "open",
// GIVEN-DAG: "launch_occupancy": 8.0
// GIVEN-DAG: "group_size": 1024,
// GIVEN-DAG: "group_size_source": "given",
// GIVEN-DAG: "verdict": "unchanged",
// GIVEN:     "demangled": "bounded",
// GIVEN-DAG: "launch_occupancy": 2.0
// GIVEN-DAG: "group_size": 256,
// GIVEN-DAG: "group_size_source": "bound",
// GIVEN-DAG: "verdict": "hurt",

// RUN: %status %{run} --group-size 0 | FileCheck %s --check-prefix BAD
// RUN: %status %{run} --group-size 1025 | FileCheck %s --check-prefix BAD
// BAD: --group-size
// BAD: exit status 2

#ifdef SECOND_SIDE
#define WORDS 8192
#else
#define WORDS 64
#endif

__attribute__((device, always_inline)) static void body(int *out) {
  __attribute__((shared)) volatile int words[WORDS];
  words[__builtin_amdgcn_workitem_id_x() % 64] = 1;
  *out = words[3];
}

extern "C" __attribute__((global)) void open(int *out) { body(out); }
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void bounded(int *out) { body(out); }
