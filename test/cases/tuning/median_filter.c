// The median of up to 25 pixels, found by insertion sort.
#include "../idioms/kernel.h"

LANE {
  u8 pixels[25];
  int radius = 1 + all[0] % 2, n = 0;
  for (int y = -radius; y <= radius; y++)
    for (int x = -radius; x <= radius; x++) {
      int at = (y + 4) * 8 + x + 4, j = n++;
      u8 p = (u8)(in[at / 4] >> at % 4 * 8);
      for (; j > 0 && pixels[j - 1] > p; j--) pixels[j] = pixels[j - 1];
      pixels[j] = p;
    }
  out[0] = pixels[n / 2];
}
