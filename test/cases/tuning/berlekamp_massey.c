// Finds the shortest linear recurrence of 16 syndromes modulo 929, as a PDF417 decoder does.
#include "../idioms/kernel.h"

LANE {
  const u32 p = 929;
  u16 locator[17] = {1}, previous[17] = {1}, saved[17];
  u32 length = 0, gap = 1, last = 1;
  for (u32 n = 0; n < 16; n++, gap++) {
    u32 error = 0;
    for (u32 i = 0; i <= length; i++) error += locator[i] * (in[n - i] % p);
    error %= p;
    if (!error) continue;
    for (u32 i = 0; i < 17; i++) saved[i] = locator[i];
    for (u32 i = 0; i < 17; i++) locator[i] = (last * locator[i] + (i >= gap ? (p - error) * previous[i - gap] : 0)) % p;
    if (2 * length <= n) {
      for (u32 i = 0; i < 17; i++) previous[i] = saved[i];
      length = n + 1 - length, last = error, gap = 0;
    }
  }
  out[0] = length;
  for (u32 i = 0; i <= length && i < 15; i++) out[i + 1] = locator[i];
}
