// The predicted waves are those that the predicted registers leave.
// RUN: %opencl %lift -O3 -emit-llvm -c %s -o %t.bc -Rpass-analysis=wavelift 2>&1 | FileCheck %s

// It holds 128 registers, which is more than any plan for more than 3 waves may use.
#define BODY                                                        \
  int large[2000];                                                  \
  uint lane = __builtin_amdgcn_workitem_id_x();                     \
  for (int i = 0; i < n; i++) large[i] = data[i].x;                 \
  volatile global int16 *own = data + 8 * lane;                     \
  int16 a = own[0], b = own[1], c = own[2], d = own[3];             \
  int16 e = own[4], f = own[5], g = own[6], h = own[7];             \
  own[0] = h, own[1] = g, own[2] = f, own[3] = e;                   \
  own[4] = d, own[5] = c, own[6] = b, own[7] = a + large[lane];

// CHECK: 'bounded' is estimated to need {{1[3-6][0-9]}} vector registers, and was planned for 3 waves
kernel void bounded(global int16 *data, int n) { BODY }

// CHECK: 'unbounded' is estimated to need {{1[3-6][0-9]}} vector registers, of which it may have only 128, and was planned for 4 waves
__attribute__((amdgpu_flat_work_group_size(1, 1024)))
kernel void unbounded(global int16 *data, int n) { BODY }
