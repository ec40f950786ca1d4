// A point on a Bezier curve by de Casteljau's algorithm; quarter steps keep the floats exact.
#include "../idioms/kernel.h"

typedef struct { float x, y; } Point;
LANE {
  Point p[8];
  int degree = 2 + all[0] % 6;
  float t = (float)(in[15] % 5) * 0.25f;
  for (int i = 0; i <= degree; i++) { p[i].x = (float)(in[i] & 255); p[i].y = (float)(in[i] >> 8 & 255); }
  for (int level = degree; level > 0; level--)
    for (int i = 0; i < level; i++) {
      p[i].x += t * (p[i + 1].x - p[i].x);
      p[i].y += t * (p[i + 1].y - p[i].y);
    }
  out[0] = (u32)(p[0].x * 16384.0f);
  out[1] = (u32)(p[0].y * 16384.0f);
}
