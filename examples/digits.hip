// A kernel without launch bounds, whose size is a constant in the host code.

#include <hip/hip_runtime.h>

// Each thread tallies the second hexadecimal digit of its number's multiples.
__global__ void count_digits(int *out, const unsigned *numbers) {
  struct { int of[16]; } counts = {};
#pragma nounroll
  for (int i = 1; i <= 256; i++)
    counts.of[numbers[threadIdx.x] * i >> 4 & 15] += i;
  out[threadIdx.x] = counts.of[numbers[threadIdx.x] & 15];
}

void run(int *out, const unsigned *numbers) {
  const dim3 group(128);
  count_digits<<<1, group>>>(out, numbers);
}
