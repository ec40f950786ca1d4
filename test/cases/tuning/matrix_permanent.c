// The permanent of a matrix of up to 7 x 7 by Ryser's formula, visiting column sets in Gray-code order.
#include "../idioms/kernel.h"

LANE {
  u32 matrix[7][7], sum[7], n = 4 + all[0] % 4, total = 0;
  for (u32 r = 0; r < n; r++) {
    sum[r] = 0;
    for (u32 c = 0; c < n; c++) matrix[r][c] = in[r] >> 4 * c & 15;
  }
  for (u32 set = 1; set < 1u << n; set++) {
    u32 column = __builtin_ctz(set), added = (set ^ set >> 1) >> column & 1, product = 1;
    for (u32 r = 0; r < n; r++) {
      sum[r] += added ? matrix[r][column] : -matrix[r][column];
      product *= sum[r];
    }
    total += (set ^ n) & 1 ? -product : product;
  }
  out[0] = total;
}
