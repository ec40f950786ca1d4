// Viterbi decoding of a four-state convolutional code, with traceback.
#include "../idioms/kernel.h"

LANE {
  u32 metric[4] = {0, 64, 64, 64}, next[4], state = 0, bits = 0;
  u8 from[32][4];
  int length = 16 + all[0] % 17;
  for (int t = 0; t < length; t++) {
    u32 received = in[t / 16] >> t % 16 * 2 & 3;
    for (u32 s = 0; s < 4; s++) {
      u32 cost[2];
      for (u32 b = 0; b < 2; b++) {
        u32 shifted = s << 1 | b, sent = (__builtin_popcount(shifted) & 1) << 1 | (__builtin_popcount(shifted & 5) & 1);
        cost[b] = metric[shifted & 3] + __builtin_popcount(sent ^ received);
      }
      u32 pick = cost[1] < cost[0];
      next[s] = cost[pick];
      from[t][s] = (s << 1 | pick) & 3;
    }
    for (int s = 0; s < 4; s++) metric[s] = next[s];
  }
  for (u32 s = 1; s < 4; s++) if (metric[s] < metric[state]) state = s;
  out[1] = metric[state];
  for (int t = length - 1; t >= 0; t--) { bits |= state >> 1 << t; state = from[t][state]; }
  out[0] = bits;
}
