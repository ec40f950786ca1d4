// Nussinov's algorithm: the most base pairs that an RNA strand of up to 14 bases can form.
#include "../idioms/kernel.h"

LANE {
  u8 base[14], best[14][14] = {{0}};
  int n = 10 + in[1] % 5;
  for (int i = 0; i < n; i++) base[i] = in[0] >> 2 * i & 3;
  for (int span = 3; span < n; span++)
    for (int i = 0, j = span; j < n; i++, j++) {
      int score = best[i + 1][j - 1] + (base[i] + base[j] == 3);
      for (int split = i; split < j; split++) {
        int joined = best[i][split] + best[split + 1][j];
        if (joined > score) score = joined;
      }
      best[i][j] = score;
    }
  out[0] = best[0][n - 1];
}
