#include "hip.h"

#ifndef STEP
#define STEP 1
#endif

#define TALLY(name, BINS)                                                         \
  extern "C" __global__ void name(unsigned *out, const unsigned *in) {            \
    unsigned lane = __builtin_amdgcn_workitem_id_x(), bins[BINS] = {};            \
    _Pragma("nounroll") for (int i = 0; i < 24; i++) bins[in[i + lane] % BINS] += STEP; \
    out[lane] = bins[in[lane] % BINS];                                            \
  }

TALLY(agrees, 40)
TALLY(contrary, 36)
TALLY(level, 34)

void run(unsigned *data, int lanes) {
  agrees<<<1, 64>>>(data, data);
  contrary<<<1, 64>>>(data, data);
  level<<<1, lanes>>>(data, data);
}
