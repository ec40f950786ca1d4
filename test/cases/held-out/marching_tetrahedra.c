// Finds where a surface crosses the edges of the six tetrahedra in a voxel.
#include "../idioms/kernel.h"

LANE {
  int field[8], level = all[0] & 1023;
  u32 total = 0;
  for (int c = 0; c < 8; c++) field[c] = (int)(in[c] & 1023) - level;
  for (int t = 0; t < 6; t++) {
    int first = 1 << t / 2, corner[4] = {0, first, first | 1 << (t / 2 + 1 + t % 2) % 3, 7};
    int inside[4], outside[4], ins = 0, outs = 0;
    for (int v = 0; v < 4; v++)
      if (field[corner[v]] < 0) inside[ins++] = corner[v];
      else outside[outs++] = corner[v];
    for (int i = 0; i < ins; i++)
      for (int o = 0; o < outs; o++) {
        int a = inside[i], b = outside[o], along = field[a] * 255 / (field[a] - field[b]);
        u32 point = 0;
        for (int d = 0; d < 3; d++) point |= ((a >> d & 1) * (255 - along) + (b >> d & 1) * along) << 8 * d;
        if (total < 15) out[total++] = point;
      }
  }
  out[15] = total;
}
