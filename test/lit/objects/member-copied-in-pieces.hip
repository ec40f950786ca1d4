// SROA splits this copy in one way before the optimiser, and in another within it. Each byte must stay.
// RUN: %runs
#include "kernel.h"
#define DEV __attribute__((device))
struct alignas(4) Pixel { u8 rgb[3]; u8 alpha; };
struct Table {
  Pixel at[6];
  DEV void get(u32 i, Pixel &to) { to = at[i]; }
};
struct Walker { Table table; Table &self = table; };
LANE {
  Walker w;
  __builtin_memcpy(w.table.at, in, 24);
  u32 sum = 0, at = 0;
#pragma nounroll
  for (u32 i = 0; i < 12 + all[0] % 4; i++) {
    Pixel p; w.self.get(at, p); sum = sum * 31 + p.alpha; __builtin_memcpy(out + 1 + i % 8, p.rgb, 3);
    at += in[i] & 1; if (at == 6) at = 0;
  }
  out[0] = sum;
}
