// A kernel with an array that stock LLVM leaves in scratch.
#include "device.h"

KERNEL void tally(GLOBAL unsigned *out, GLOBAL const unsigned *in) {
  Bin bins[12] = {};
  for (unsigned i = 0; i < in[0] % 16; i++) {
    unsigned value = in[LANE * 16 + i];
    bins[value % 12].count += i;
    bins[value / 12 % 12].last = value;
  }
  Bin chosen = bins[in[LANE * 16] % 12];
  out[LANE] = chosen.count + chosen.last;
}
