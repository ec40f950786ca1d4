// Connected components of a 6 x 5 binary tile, by union-find with path halving.
#include "../idioms/kernel.h"

FN int find(int *parent, int x) {
  while (parent[x] != x) { parent[x] = parent[parent[x]]; x = parent[x]; }
  return x;
}
FN void unite(int *parent, int a, int b) {
  a = find(parent, a);
  b = find(parent, b);
  if (a < b) parent[b] = a; else parent[a] = b;
}
LANE {
  int parent[30];
  u32 tile = in[0], components = 0;
  for (int p = 0; p < 30; p++) {
    parent[p] = p;
    if (!(tile >> p & 1)) continue;
    if (p % 6 && tile >> (p - 1) & 1) unite(parent, p, p - 1);
    if (p >= 6 && tile >> (p - 6) & 1) unite(parent, p, p - 6);
  }
  for (int p = 0; p < 30; p++) components += (tile >> p & 1) && parent[p] == p;
  out[0] = components;
  out[1] = find(parent, in[1] % 30);
}
