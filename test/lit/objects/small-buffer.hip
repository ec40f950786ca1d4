// A vector starts in its own buffer, and some lanes move to global memory.
// RUN: %runs && FileCheck %s < %t.out
// CHECK: 'v{{.*}}' ({{.*}}) in kernel 'k' has a pointer to a local variable at byte 0
// CHECK: 'v{{.*}}' ({{.*}}) in kernel 'k' shares a pointer with other memory
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

struct Vector { u32 *data, size, buffer[6]; };

LANE {
  Vector v;
  v.data = v.buffer, v.size = 0;
#pragma nounroll
  for (u32 i = 0; i <= in[0] % 12; i++) {
    if (v.size == 6 && v.data == v.buffer) __builtin_memcpy(out + 2, v.buffer, 24), v.data = out + 2;
    __builtin_memcpy(&v.data[v.size++], &in[i], 4);
  }
  out[0] = v.data[in[1] % v.size];
  out[1] = v.data == v.buffer;
}
