// The 0/1 knapsack problem, one instance a lane, solved in a single row.
#include "../idioms/kernel.h"

LANE {
  u16 best[64];
  int capacity = 24 + all[0] % 40;
  for (int w = 0; w <= capacity; w++) best[w] = 0;
  for (int item = 0; item < 6; item++) {
    int weight = 1 + in[item] % 20, value = in[item] >> 22;
    for (int w = capacity; w >= weight; w--)
      if (best[w - weight] + value > best[w]) best[w] = (u16)(best[w - weight] + value);
  }
  out[0] = best[capacity];
}
