// The k highest scores of a stream and their ids, kept in a min-heap.
#include "../idioms/kernel.h"

LANE {
  u32 score[16], id[16], k = 4 + all[0] % 13;
  for (u32 i = 0; i < k; i++) score[i] = id[i] = 0;
  for (u32 item = 0; item < 48; item++) {
    u32 s = in[item % 16] * (all[item / 16 + 1] | 1) >> 8, at = 0;
    if (s <= score[0]) continue;
    for (u32 child = 1; child < k; child = 2 * at + 1) {
      if (child + 1 < k && score[child + 1] < score[child]) child++;
      if (score[child] >= s) break;
      score[at] = score[child];
      id[at] = id[child];
      at = child;
    }
    score[at] = s;
    id[at] = item;
  }
  for (u32 i = 0; i < k; i++) out[i] = id[i];
}
