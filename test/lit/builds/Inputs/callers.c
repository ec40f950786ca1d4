// Kernels whose arrays escape into callees.c, so that only a link can free them.
#include "device.h"

KERNEL void bins(GLOBAL unsigned *out, GLOBAL const unsigned *in) {
  Bin bins[12];
  fill_bins(bins, in + LANE * 16);
  Bin chosen = bins[in[LANE] % 12];
  out[LANE] = chosen.count + chosen.last;
}

// After inlining, stock LLVM frees this one too.
KERNEL void words(GLOBAL unsigned *out, GLOBAL const unsigned *in) {
  unsigned words[8];
  fill_words(words, in + LANE * 16);
  out[LANE] = words[in[LANE] % 8];
}
