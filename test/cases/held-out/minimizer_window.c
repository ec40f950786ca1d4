// Finds the minimizers of a DNA read with a monotonic queue of k-mer hashes.
#include "../idioms/kernel.h"

LANE {
  u32 hash[48], window = 4 + all[0] % 8, length = 32 + in[0] % 17, kmer = in[1], found = 0;
  u8 queue[48];
  int head = 0, tail = 0, last = -1;
  for (u32 i = 0; i < length; i++) {
    kmer = (kmer << 2 | (in[2 + i / 16] >> i % 16 * 2 & 3)) & 0x3fffffff;
    hash[i] = (kmer ^ kmer >> 13) * 0x85ebca6b;
    while (tail > head && hash[queue[tail - 1]] > hash[i]) tail--;
    queue[tail++] = i;
    if (queue[head] + window <= i) head++;
    if (i + 1 >= window && queue[head] != last && found < 15) {
      last = queue[head];
      out[found++] = hash[last];
    }
  }
  out[15] = found;
}
