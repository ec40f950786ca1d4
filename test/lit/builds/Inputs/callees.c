#include "device.h"

DEVICE void fill_bins(Bin *bins, GLOBAL const unsigned *in) {
  for (int i = 0; i < 12; i++)
    bins[i] = (Bin){in[i], (unsigned short)i};
  bins[in[12] % 12].count++;
}

DEVICE void fill_words(unsigned *words, GLOBAL const unsigned *in) {
  for (int i = 0; i < 8; i++)
    words[i] = in[i];
  words[in[8] % 8]++;
}
