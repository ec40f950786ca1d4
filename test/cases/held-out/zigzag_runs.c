// Quantises an 8 x 8 block and codes its zero runs in zigzag order, as JPEG does.
#include "../idioms/kernel.h"

LANE {
  short block[8][8];
  u32 scale = 1 + all[0] % 16, run = 0, count = 0;
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 8; x++) block[y][x] = (signed char)(in[y * 2 + x / 4] >> x % 4 * 8) / (int)(4 + scale * (x + y));
  for (int diagonal = 1; diagonal < 15; diagonal++)
    for (int i = diagonal < 8 ? 0 : diagonal - 7; i <= diagonal && i < 8; i++) {
      short value = diagonal & 1 ? block[i][diagonal - i] : block[diagonal - i][i];
      if (!value) run++;
      else if (count < 14) out[2 + count++] = run << 16 | (u16)value, run = 0;
    }
  out[0] = block[0][0], out[1] = count;
}
