// A row of a sparse matrix product, summed in an open-addressed hash table.
#include "../idioms/kernel.h"

typedef struct { int column; float value; } Entry;
LANE {
  Entry table[32];
  for (int i = 0; i < 32; i++) { table[i].column = -1; table[i].value = 0; }
  for (u32 a = 0, n = 2 + in[15] % 6; a < n; a++)
    for (int b = 0; b < 4; b++) {
      u32 element = all[in[a] & 15] >> 8 * b;
      int column = element & 63, slot = column * 107 & 31;
      while (table[slot].column != -1 && table[slot].column != column) slot = (slot + 1) & 31;
      table[slot].column = column;
      table[slot].value += (float)(in[a] >> 24) * (float)(1 + (element >> 6 & 3));
    }
  u32 count = 0;
  for (int i = 0; i < 32 && count < 15; i++)
    if (table[i].column >= 0) out[++count] = (u32)table[i].column << 16 | (u32)table[i].value;
  out[0] = count;
}
