// Rows of halves become vectors early too, as they need no scratch under stock LLVM.
// RUN: %same_as_stock_for_speed
// RUN: %same_as_stock_for_no-scratch
#define KERNEL extern "C" __attribute__((global))
#define LANE __builtin_amdgcn_workitem_id_x()
#define STEP(to, from) \
  to[0] = edge[t + 1]; \
  for (int c = 1; c < 16; c++) { \
    int d = from[c - 1] + (((word >> (2 * c - 2)) & 3) != ((key >> k) & 3)); \
    int e = (to[c - 1] < from[c] ? to[c - 1] : from[c]) + 1; \
    to[c] = d < e ? d : e; \
  } \
  edge[++t] = to[15]; \
  if (t == len) { if (w == words - 1) { out[LANE] = to[pick] < limit; return; } break; }
#define SWEEP { \
  for (int c = 0; c < 16; c++) a[c] = b[c] = 0; \
  unsigned word = text[w * 64 + LANE]; int t = 0; \
  for (int j = 0; j < len; j++) { \
    unsigned key = text[j]; \
    _Pragma("unroll") for (int p = 0; p < 24; p++) key = key * 31 + salt[p]; \
    for (int k = 0; k < 32; k += 2) { STEP(a, b) k += 2; STEP(b, a) } } }
KERNEL void edit(int *out, const unsigned *text, const int *lens, short *edges, int limit) {
  short a[16] = {0}, b[16] = {0};
  int len = lens[LANE], words = lens[LANE + 64], pick = lens[LANE + 128] % 16;
  short *edge = edges + LANE * 4096;
  int salt[24];  // only register pressure
#pragma unroll
  for (int p = 0; p < 24; p++) salt[p] = lens[LANE + 200 + 64 * p];
  for (int w = 0; w < words; w++) { SWEEP w++; SWEEP }
}
