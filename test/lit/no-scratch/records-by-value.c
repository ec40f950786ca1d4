// A record goes to a helper as `byval` and comes back as `sret`. Two pointers may be the same.
// RUN: %runs_as_opencl
// RUN: FileCheck %s < %t.s
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK-NOT: {{ds_read|scratch_load}}
// CHECK: s_setpc_b64
// CHECK: s_swappc_b64
// CHECK: .private_segment_fixed_size: 0{{$}}
#include "kernel.h"

typedef struct { u32 words[17]; u8 bytes[3]; } Record;

FN __attribute__((noinline)) Record changed(Record record, u32 key) {
  record.words[key % 7] += record.bytes[key % 3]++;
  return record;
}

FN __attribute__((noinline)) void exchange(u32 *a, u32 *b) {
  *a ^= *b;
  *b += *a + 1;
}

LANE {
  Record record = {{in[0], in[1], in[2]}, {1, 2, 3}};
  record = changed(record, in[3]);
  exchange(&record.words[in[4] % 2], &record.words[in[5] % 3]);
  for (int i = 0; i < 16; i++) out[i] = record.words[i] + record.bytes[i % 3];
}
