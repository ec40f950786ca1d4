// Decodes a 4 x 4 block of a BC3 texture through its colour and alpha palettes.
#include "../idioms/kernel.h"

typedef struct { u8 r, g, b; } Colour;
FN Colour expand(u32 c) {
  Colour e = {(u8)((c >> 11 & 31) * 255 / 31), (u8)((c >> 5 & 63) * 255 / 63), (u8)((c & 31) * 255 / 31)};
  return e;
}
FN Colour blend(Colour a, Colour b) {
  Colour e = {(u8)((2 * a.r + b.r) / 3), (u8)((2 * a.g + b.g) / 3), (u8)((2 * a.b + b.b) / 3)};
  return e;
}
LANE {
  Colour colours[4] = {expand(in[2]), expand(in[2] >> 16)};
  colours[2] = blend(colours[0], colours[1]);
  colours[3] = blend(colours[1], colours[0]);
  u8 alpha[8] = {(u8)in[0], (u8)(in[0] >> 8)};
  if (alpha[0] > alpha[1]) {
    for (int i = 1; i < 7; i++) alpha[i + 1] = (u8)(((7 - i) * alpha[0] + i * alpha[1]) / 7);
  } else {
    for (int i = 1; i < 5; i++) alpha[i + 1] = (u8)(((5 - i) * alpha[0] + i * alpha[1]) / 5);
    alpha[7] = 255;
  }
  u64 selectors = (u64)in[1] << 16 | in[0] >> 16;
  for (int i = 0; i < 16; i++) {
    Colour c = colours[in[3] >> 2 * i & 3];
    out[i] = c.r | c.g << 8 | c.b << 16 | (u32)alpha[selectors >> 3 * i & 7] << 24;
  }
}
