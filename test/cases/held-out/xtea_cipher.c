// Encrypts four blocks with XTEA in counter mode, under a key for each lane.
#include "../idioms/kernel.h"

LANE {
  u32 key[4] = {in[0], in[1], in[2], in[3]}, rounds = 16 + all[0] % 17;
  for (u32 block = 0; block < 4; block++) {
    u32 a = in[4], b = in[5] + block, sum = 0;
    for (u32 r = 0; r < rounds; r++) {
      a += ((b << 4 ^ b >> 5) + b) ^ (sum + key[sum & 3]);
      sum += 0x9e3779b9;
      b += ((a << 4 ^ a >> 5) + a) ^ (sum + key[sum >> 11 & 3]);
    }
    out[2 * block] = in[8 + 2 * block] ^ a;
    out[2 * block + 1] = in[9 + 2 * block] ^ b;
  }
}
