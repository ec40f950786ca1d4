// Improves a tour of 12 cities by reversing any stretch that makes it shorter.
#include "../idioms/kernel.h"

typedef struct { short x, y; } City;
FN int blocks(City a, City b) { return (a.x > b.x ? a.x - b.x : b.x - a.x) + (a.y > b.y ? a.y - b.y : b.y - a.y); }
LANE {
  City tour[12];
  for (int i = 0; i < 12; i++) tour[i].x = in[i] & 1023, tour[i].y = in[i] >> 16 & 1023;
  for (u32 pass = 0; pass < 1 + all[0] % 3; pass++)
    for (int i = 0; i < 10; i++)
      for (int j = i + 2; j < 12; j++) {
        City a = tour[i], b = tour[i + 1], c = tour[j], d = tour[(j + 1) % 12];
        if (blocks(a, c) + blocks(b, d) >= blocks(a, b) + blocks(c, d)) continue;
        for (int low = i + 1, high = j; low < high; low++, high--) {
          City swap = tour[low];
          tour[low] = tour[high], tour[high] = swap;
        }
      }
  for (int i = 0; i < 12; i++) out[i] = tour[i].x | tour[i].y << 16;
}
