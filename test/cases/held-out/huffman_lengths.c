// Builds a Huffman tree for 12 symbols and reports the length of each code.
#include "../idioms/kernel.h"

LANE {
  struct { u32 weight; int parent; } node[23];
  for (int i = 0; i < 12; i++) node[i].weight = 1 + in[i] % 5000, node[i].parent = -1;
  for (int next = 12; next < 23; next++) {
    node[next].weight = 0, node[next].parent = -1;
    for (int child = 0; child < 2; child++) {
      int best = -1;
      for (int i = 0; i < next; i++)
        if (node[i].parent < 0 && (best < 0 || node[i].weight < node[best].weight)) best = i;
      node[best].parent = next;
      node[next].weight += node[best].weight;
    }
  }
  for (int i = 0; i < 12; i++) {
    u32 length = 0;
    for (int at = i; node[at].parent >= 0; at = node[at].parent) length++;
    out[i] = length;
  }
}
