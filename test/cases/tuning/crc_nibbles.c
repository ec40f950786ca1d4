// A CRC of a packet, four bits at a time, with a table built for the given polynomial.
#include "../idioms/kernel.h"

LANE {
  u32 table[16], polynomial = all[0] | 0x80000000u, crc = ~0u;
  for (u32 i = 0; i < 16; i++) {
    u32 c = i;
    for (int bit = 0; bit < 4; bit++) c = c & 1 ? polynomial ^ c >> 1 : c >> 1;
    table[i] = c;
  }
  for (u32 i = 0, length = 20 + in[15] % 41; i < length; i++) {
    crc ^= in[i / 4] >> i % 4 * 8 & 255;
    crc = table[crc & 15] ^ crc >> 4;
    crc = table[crc & 15] ^ crc >> 4;
  }
  out[0] = ~crc;
}
