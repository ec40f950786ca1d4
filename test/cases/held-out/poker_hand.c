// Deals hold'em hands from a deck and counts the flushes and straights.
#include "../idioms/kernel.h"

LANE {
  u8 deck[52];
  u32 random = in[0], flushes = 0, straights = 0;
  for (int i = 0; i < 52; i++) deck[i] = i;
  for (u32 deal = 0; deal < 4 + all[0] % 12; deal++) {
    u32 suit[4] = {0};
    for (u32 i = 0; i < 7; i++) {
      random = random * 747796405 + 2891336453u;
      u32 pick = i + ((random >> 16) * (52 - i) >> 16), card = deck[pick];
      deck[pick] = deck[i], deck[i] = card;
      suit[card & 3] |= 2u << card / 4;
    }
    u32 ranks = suit[0] | suit[1] | suit[2] | suit[3];
    ranks |= ranks >> 13;
    straights += (ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4) != 0;
    for (int s = 0; s < 4; s++) flushes += __builtin_popcount(suit[s]) >= 5;
  }
  out[0] = flushes, out[1] = straights, out[2] = deck[0];
}
