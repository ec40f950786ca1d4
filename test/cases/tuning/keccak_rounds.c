// A few rounds of the Keccak permutation on 25 lanes of 16 bits, with a simple round constant.
#include "../idioms/kernel.h"

FN u16 rotate(u16 v, u32 by) { return (u16)((u32)v << (by & 15) | v >> (-by & 15)); }
LANE {
  u16 a[25], c[5];
  for (int i = 0; i < 25; i++) a[i] = (u16)(in[i / 2] >> (i % 2 * 16));
  for (u32 round = 0; round < 2 + all[0] % 4; round++) {
    for (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    for (int i = 0; i < 25; i++) a[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);
    u16 moving = a[1];
    for (u32 t = 0, x = 1, y = 0; t < 24; t++) {
      u32 next = (2 * x + 3 * y) % 5;
      x = y, y = next;
      u16 displaced = a[x + 5 * y];
      a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2);
      moving = displaced;
    }
    for (int y = 0; y < 25; y += 5) {
      for (int x = 0; x < 5; x++) c[x] = a[y + x];
      for (int x = 0; x < 5; x++) a[y + x] = c[x] ^ (~c[(x + 1) % 5] & c[(x + 2) % 5]);
    }
    a[0] ^= (u16)(0x8081 * (round + 1));
  }
  for (int i = 0; i < 8; i++) out[i] = a[2 * i] | (u32)a[2 * i + 1] << 16;
}
