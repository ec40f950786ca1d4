// The source offsets of a tensor transpose whose rank is known only at run time.
#include "../idioms/kernel.h"

LANE {
  u32 shape[6], stride[6], coordinate[6], rank = 2 + all[0] % 5, size = 1;
  for (int d = rank - 1; d >= 0; d--) { shape[d] = 2 + all[1 + d] % 15; stride[d] = size; size *= shape[d]; }
  for (int e = 0; e < 4; e++) {
    u32 index = in[e] % size, offset = 0;
    for (int d = rank - 1; d >= 0; d--) {
      u32 axis = (d + all[7] % rank) % rank;
      coordinate[axis] = index % shape[axis];
      index /= shape[axis];
    }
    for (u32 d = 0; d < rank; d++) offset += coordinate[d] * stride[d];
    out[e] = offset;
  }
}
