// Reduces a tile of 16 pixels to a few colours by k-means clustering.
#include "../idioms/kernel.h"

LANE {
  struct { int centre[3], sum[3], count; } cluster[6];
  int colours = 3 + all[0] % 4;
  for (int c = 0; c < colours; c++)
    for (int d = 0; d < 3; d++) cluster[c].centre[d] = in[c * 3] >> 8 * d & 255;
  for (int pass = 0; pass < 3; pass++) {
    for (int c = 0; c < colours; c++) cluster[c].sum[0] = cluster[c].sum[1] = cluster[c].sum[2] = cluster[c].count = 0;
    for (int p = 0; p < 16; p++) {
      int best = 0, nearest = 1 << 30;
      for (int c = 0; c < colours; c++) {
        int distance = 0;
        for (int d = 0; d < 3; d++) { int e = (int)(in[p] >> 8 * d & 255) - cluster[c].centre[d]; distance += e * e; }
        if (distance < nearest) nearest = distance, best = c;
      }
      for (int d = 0; d < 3; d++) cluster[best].sum[d] += in[p] >> 8 * d & 255;
      cluster[best].count++;
    }
    for (int c = 0; c < colours; c++)
      for (int d = 0; d < 3 && cluster[c].count; d++) cluster[c].centre[d] = cluster[c].sum[d] / cluster[c].count;
  }
  for (int c = 0; c < colours; c++) out[c] = cluster[c].centre[0] | cluster[c].centre[1] << 8 | cluster[c].centre[2] << 16;
}
