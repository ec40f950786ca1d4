// Replays an address trace through a four-way cache with tree pseudo-LRU replacement.
#include "../idioms/kernel.h"

LANE {
  struct { u16 tag[4]; u8 tree, dirty; } set[8] = {{{0}}};
  u32 hits = 0, write_backs = 0;
  for (u32 i = 0; i < 32 + all[0] % 33; i++) {
    u32 access = in[i / 4] >> i % 4 * 8 & 255, s = access & 7, tag = 1 + (access >> 3 & 7), way = 0;
    while (way < 4 && set[s].tag[way] != tag) way++;
    if (way < 4) hits++;
    else {
      u32 side = set[s].tree & 1;
      way = side * 2 + (set[s].tree >> (1 + side) & 1);
      write_backs += set[s].dirty >> way & 1;
      set[s].dirty &= ~(1u << way);
      set[s].tag[way] = tag;
    }
    set[s].dirty |= access >> 7 << way;
    set[s].tree = (set[s].tree & (4 >> way / 2)) | (way < 2) | (~way & 1) << (1 + way / 2);
  }
  out[0] = hits, out[1] = write_backs;
}
