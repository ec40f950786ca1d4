// Builds a Playfair square from each lane's candidate key and decrypts a shared message with it.
#include "../idioms/kernel.h"

LANE {
  u8 square[25], place[25];
  u32 used = 0, n = 0;
  for (u32 i = 0; i < 8 + 25; i++) {
    u32 letter = i < 8 ? in[i] % 25 : i - 8;
    if (used >> letter & 1) continue;
    used |= 1u << letter;
    place[letter] = n;
    square[n++] = letter;
  }
  for (u32 i = 0; i < 8 + all[0] % 9; i++) {
    u32 p = place[(all[i] & 0xffff) % 25], q = place[(all[i] >> 16) % 25];
    u32 r0 = p / 5, c0 = p % 5, r1 = q / 5, c1 = q % 5;
    if (r0 == r1) c0 = (c0 + 4) % 5, c1 = (c1 + 4) % 5;
    else if (c0 == c1) r0 = (r0 + 4) % 5, r1 = (r1 + 4) % 5;
    else c0 = q % 5, c1 = p % 5;
    out[i] = square[r0 * 5 + c0] | square[r1 * 5 + c1] << 8;
  }
}
