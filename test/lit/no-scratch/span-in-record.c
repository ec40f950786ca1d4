// Each record holds the address of a span of three words, and is copied whole, as one value.
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

typedef struct { u32 *data; } Span;

LANE {
  u32 words[12];
  for (int i = 0; i < 12; i++) words[i] = in[i];
  Span spans[3] = {{words}, {words + 6}, {words + 2}};
  spans[in[10] % 3] = spans[in[11] % 3];
  spans[in[12] % 3].data[in[13] % 3]++;
  out[0] = words[in[14] % 12];
}
