// Shortest paths over a shared list of 32 edges on 20 nodes, with each lane's own weights and source.
#include "../idioms/kernel.h"

LANE {
  u32 distance[20];
  for (int v = 0; v < 20; v++) distance[v] = 1u << 30;
  distance[in[15] % 20] = 0;
  for (int pass = 0, changed = 1; pass < 19 && changed; pass++) {
    changed = 0;
    for (u32 e = 0; e < 32; e++) {
      u32 ends = all[e / 2] >> (e % 2 * 16), a = (ends & 255) % 20, b = (ends >> 8 & 255) % 20;
      u32 weight = 1 + (in[e / 4] >> (e % 4 * 8) & 255);
      if (distance[a] + weight < distance[b]) distance[b] = distance[a] + weight, changed = 1;
      else if (distance[b] + weight < distance[a]) distance[a] = distance[b] + weight, changed = 1;
    }
  }
  for (int v = 0; v < 16; v++) out[v] = distance[v];
}
