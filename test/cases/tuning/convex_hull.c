// The convex hull of points in order of x, by the monotone chain, and twice its area.
#include "../idioms/kernel.h"

typedef struct { int x, y; } Point;
FN int turn(Point o, Point a, Point b) { return (a.x - o.x) * (b.y - o.y) - (a.y - o.y) * (b.x - o.x); }
LANE {
  Point points[16], hull[32];
  int n = 6 + in[0] % 11, top = 0, x = 0, area = 0;
  for (int i = 0; i < n; i++) { points[i].x = x += 1 + (in[i] >> 8 & 31); points[i].y = in[i] >> 16 & 511; }
  for (int i = 0; i < n; i++) {
    while (top >= 2 && turn(hull[top - 2], hull[top - 1], points[i]) <= 0) top--;
    hull[top++] = points[i];
  }
  for (int i = n - 2, lower = top; i >= 0; i--) {
    while (top > lower && turn(hull[top - 2], hull[top - 1], points[i]) <= 0) top--;
    hull[top++] = points[i];
  }
  for (int i = 2; i < top - 1; i++) area += turn(hull[0], hull[i - 1], hull[i]);
  out[0] = top - 1;
  out[1] = area;
}
