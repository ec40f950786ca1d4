// A hurt kernel comes first, with its reasons, and fails the run only on request.

// RUN: %status %two-sides %s --mcpu gfx942 | FileCheck %s -DSTATUS=0
// RUN: %status %two-sides %s --mcpu gfx942 --fail-on-regression | FileCheck %s -DSTATUS=1

// CHECK:      worst first
// CHECK-NEXT: ───
// CHECK-NEXT: worse {{.*}} +{{[0-9]+}}% hurt: slower, new scratch
// CHECK-NEXT: better {{.*}} -{{[0-9]+}}% helped
// CHECK-EMPTY:
// CHECK-NEXT: worse in {{.*}} keeps scratch:
// CHECK:      3 kernels compared: 1 helped, 1 hurt, 1 unchanged; 1 freed of scratch.
// CHECK:      exit status [[STATUS]]

#ifdef SECOND_SIDE
#define BETTER
#define WORSE volatile
#else
#define BETTER volatile
#define WORSE
#endif

kernel void better(global int *out) { BETTER int kept = out[0]; out[1] = kept; }
kernel void same(global int *out) { out[1] = out[0]; }
kernel void worse(global int *out) { WORSE int kept = out[0]; out[1] = kept; }
