// An interpreter that runs one shared program on sixteen 64-bit registers a lane.
#include "../idioms/kernel.h"

LANE {
  u64 r[16];
  for (int i = 0; i < 16; i++) r[i] = in[i];
  for (u32 pc = 0; pc < 32; pc++) {
    u32 code = all[pc / 2] >> pc % 2 * 16, target = code >> 4 & 15;
    u64 a = r[code >> 8 & 15], b = r[code >> 12 & 15];
    switch (code & 7) {
    case 0: r[target] = a + b; break;
    case 1: r[target] = a - b; break;
    case 2: r[target] = a * b; break;
    case 3: r[target] ^= a; break;
    case 4: r[target] = a << (b & 63) | a >> (-b & 63); break;
    case 5: r[target] = a < b ? a : b; break;
    case 6: if (a & 1) r[target] = b; break;
    default: r[target] = code >> 8 & 255;
    }
  }
  for (int i = 0; i < 16; i++) out[i] = (u32)(r[i] ^ r[i] >> 32);
}
