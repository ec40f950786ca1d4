// LZW compression of 48 two-bit symbols, with the dictionary kept as a trie of 32 codes.
#include "../idioms/kernel.h"

LANE {
  u8 child[32][4] = {{0}};
  u32 codes = 4, current = in[0] & 3, written = 0, word = 0;
  for (u32 i = 1; i <= 48; i++) {
    u32 symbol = in[i / 16] >> (i % 16 * 2) & 3;
    if (i < 48 && child[current][symbol]) {
      current = child[current][symbol];
      continue;
    }
    word |= current << (written % 6 * 5);
    if (++written % 6 == 0) out[written / 6] = word, word = 0;
    if (codes < 32) child[current][symbol] = codes++;
    current = symbol;
  }
  out[written / 6 + 1] = word;
  out[0] = written;
}
