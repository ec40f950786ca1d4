// Shortest paths through an 8 x 8 maze by breadth-first search.
#include "../idioms/kernel.h"

LANE {
  const int dx[4] = {1, -1, 0, 0}, dy[4] = {0, 0, 1, -1};
  u8 queue[64], steps[64];
  u64 walls = (u64)(in[0] & in[1]) << 32 | (in[2] & in[3]);
  u32 start = in[4] % 64, goal = all[0] % 64, head = 0, tail = 0;
  for (int i = 0; i < 64; i++) steps[i] = 255;
  steps[start] = 0;
  queue[tail++] = (u8)start;
  while (head < tail) {
    int cell = queue[head++];
    if ((u32)cell == goal) break;
    for (int d = 0; d < 4; d++) {
      int x = cell % 8 + dx[d], y = cell / 8 + dy[d], next = y * 8 + x;
      if (x < 0 || x > 7 || y < 0 || y > 7 || walls >> next & 1 || steps[next] != 255) continue;
      steps[next] = steps[cell] + 1;
      queue[tail++] = (u8)next;
    }
  }
  out[0] = steps[goal];
  out[1] = tail;
}
