// LDS would free the kernel too, and is forecast to be as fast, but leaves a small launch few waves.
// RUN: %device %lift %option -wavelift-goal=no-scratch -S %s -o - | FileCheck %s
// CHECK: ; ScratchSize: 0
// CHECK: ; LDSByteSize: 0
#ifndef K
#define K 20
#endif
struct Shortlist {
  float *top; int *who; int room, filled = 0, weakest; float floor;
  __attribute__((device, always_inline)) void offer(float s, int id) {
    if (filled < room) {
      top[filled] = s; who[filled] = id;
      if (!filled || s < floor) { floor = s; weakest = filled; }
      filled++;
    } else if (s > floor) {
      top[weakest] = floor = s; who[weakest] = id;
      for (int k = 0; k < room; k++)
        if (top[k] < floor) { floor = top[k]; weakest = k; }
    }
  }
};
extern "C" __attribute__((global)) void recommend(const float *__restrict item, const float *__restrict taste, const long *__restrict items,
                                                  long rounds, float *__restrict out, long *__restrict ids) {
  float likes[3];
  float top[K];
  int who[K];
  for (long r = __builtin_amdgcn_workgroup_id_x(); r < rounds; r += 304) {
    long me = r * 256 + __builtin_amdgcn_workitem_id_x();
    for (int d = 0; d < 3; d++) likes[d] = taste[me * 3 + d];
    Shortlist list{top, who, K};
    for (int i = 0; i < items[r]; i++) {
      float s = 0;
      for (int d = 0; d < 3; d++) s += likes[d] * item[i * 3 + d];
      list.offer(s, i);
    }
    for (int k = 0; k < list.filled; k++) { out[me * K + k] = top[k]; ids[me * K + k] = who[k]; }
  }
}
