// Counts N-queens solutions below a given first move, within a budget of steps.
#include "../idioms/kernel.h"

LANE {
  struct { u16 columns, left, right, open; } level[10];
  u32 n = 6 + all[0] % 5, board = (1u << n) - 1, solutions = 0, steps = 0;
  int depth = 0;
  level[0].columns = level[0].left = level[0].right = 0;
  level[0].open = 1u << in[0] % n;
  for (; depth >= 0 && steps < 150; steps++) {
    u32 open = level[depth].open, bit = open & -open;
    if (!open) { depth--; continue; }
    level[depth].open ^= bit;
    u32 columns = level[depth].columns | bit, left = (level[depth].left | bit) << 1, right = (level[depth].right | bit) >> 1;
    if (columns == board) { solutions++; continue; }
    depth++;
    level[depth].columns = columns, level[depth].left = left, level[depth].right = right;
    level[depth].open = board & ~(columns | left | right);
  }
  out[0] = solutions, out[1] = steps, out[2] = depth;
}
