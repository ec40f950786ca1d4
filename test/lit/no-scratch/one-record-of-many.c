// The array is too large for a call's registers and for LDS, but the helper touches only one record.
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK: s_swappc_b64
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

typedef struct { u32 x, y, z; } Point;

FN __attribute__((noinline)) void shear(Point *point, u32 by) { point->x += point->z * by + point[-1].y; }

LANE {
  Point points[30];
  for (u32 i = 0; i < 30; i++) points[i] = (Point){in[i % 16], i, in[i / 2]};
  shear(points + 1 + in[1] % 29, in[2]);
  out[0] = points[1 + in[1] % 29].x + points[in[3] % 30].x;
}
