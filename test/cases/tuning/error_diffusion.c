// Floyd-Steinberg dithering of a grey tile up to 16 pixels wide, on a serpentine path.
#include "../idioms/kernel.h"

LANE {
  short error[2][18] = {{0}};
  int width = 8 + all[0] % 9;
  for (int y = 0; y < 4; y++) {
    short *here = error[y & 1] + 1, *below = error[~y & 1] + 1;
    int step = y & 1 ? -1 : 1;
    u32 bits = 0;
    for (int x = -1; x <= width; x++) below[x] = 0;
    for (int i = 0, x = y & 1 ? width - 1 : 0; i < width; i++, x += step) {
      int grey = (int)(in[y * 4 + x / 4] >> (x % 4 * 8) & 255) + here[x] / 16, white = grey > 127, rest = grey - 255 * white;
      bits |= (u32)white << x;
      here[x + step] += 7 * rest;
      below[x - step] += 3 * rest;
      below[x] += 5 * rest;
      below[x + step] += rest;
    }
    out[y] = bits;
  }
}
