// Matches 16 limit orders against a book of 24 price levels and rests what is left of each.
#include "../idioms/kernel.h"

LANE {
  u32 bids[24] = {0}, asks[24] = {0}, volume = 0, turnover = 0;
  int best_bid = -1, best_ask = 24;
  for (int i = 0; i < 16; i++) {
    int limit = (in[i] >> 8) % 24, buy = in[i] & 1;
    u32 left = 1 + (in[i] >> 1 & 127), *opposite = buy ? asks : bids;
    while (left && (buy ? best_ask <= limit : best_bid >= limit)) {
      int level = buy ? best_ask : best_bid;
      u32 fill = opposite[level] < left ? opposite[level] : left;
      opposite[level] -= fill, left -= fill;
      volume += fill, turnover += fill * (all[0] % 1000 + level);
      if (!opposite[level]) best_ask += buy, best_bid -= !buy;
    }
    if (!left) continue;
    (buy ? bids : asks)[limit] += left;
    if (buy && limit > best_bid) best_bid = limit;
    if (!buy && limit < best_ask) best_ask = limit;
  }
  out[0] = volume, out[1] = turnover;
}
