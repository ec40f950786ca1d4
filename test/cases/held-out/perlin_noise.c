// Sums octaves of gradient noise over a permutation shuffled from a seed.
#include "../idioms/kernel.h"

LANE {
  u8 perm[32];
  u32 seed = all[0];
  for (int i = 0; i < 32; i++) perm[i] = i;
  for (int i = 31; i > 0; i--) {
    seed = seed * 1664525 + 1013904223;
    u8 j = (seed >> 16) % (i + 1), t = perm[i];
    perm[i] = perm[j], perm[j] = t;
  }
  int total = 0;
  for (u32 octave = 0; octave < 3 + all[1] % 4; octave++) {
    int x = (in[0] & 0xffff) << octave, y = (in[1] & 0xffff) << octave, fx = x & 255, fy = y & 255, dot[4];
    for (int c = 0; c < 4; c++) {
      int g = perm[(perm[((x >> 8) + c % 2) & 31] + (y >> 8) + c / 2) & 31], dx = fx - c % 2 * 256, dy = fy - c / 2 * 256;
      dot[c] = (g & 1 ? dx : -dx) + (g & 2 ? dy : -dy);
    }
    int u = fx * fx * (768 - 2 * fx) >> 16, v = fy * fy * (768 - 2 * fy) >> 16;
    total += ((dot[0] * (256 - u) + dot[1] * u) * (256 - v) + (dot[2] * (256 - u) + dot[3] * u) * v) >> (12 + octave);
  }
  out[0] = total;
}
