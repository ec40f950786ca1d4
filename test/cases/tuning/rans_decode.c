// Decodes a run of symbols from an rANS stream, using a 12-symbol model sent with each block.
#include "../idioms/kernel.h"

typedef struct { u16 start, frequency; } Symbol;
LANE {
  Symbol model[12];
  u32 total = 0;
  for (int s = 0; s < 12; s++) {
    model[s].start = total;
    model[s].frequency = s < 11 ? 1 + (in[s / 4] >> (s % 4 * 8) & 63) : 1024 - total;
    total += model[s].frequency;
  }
  u32 state = in[3] | 1u << 16, next = 4, word = 0;
  for (u32 i = 0; i < 16 + all[0] % 3 * 8; i++) {
    u32 slot = state & 1023, s = 0;
    while (s < 11 && model[s + 1].start <= slot) s++;
    state = model[s].frequency * (state >> 10) + slot - model[s].start;
    if (state < 1u << 16) state = state << 16 | (in[next++ & 15] & 0xffff);
    word = word << 4 | s;
    if (i % 8 == 7) out[i / 8] = word;
  }
  out[4] = state;
}
