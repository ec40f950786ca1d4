// Each thread sorts its samples into bins, and reports the mean of the fullest.

#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>

constexpr int Threads = 64, Samples = 1024, Bins = 8;

struct Bin {
  int count;
  float sum;
};

// Samples are in [0, 1).
extern "C" __global__ __launch_bounds__(Threads) void busiest(float *means, const float *samples) {
  Bin bins[Bins] = {};
  int fullest = 0;
  for (int i = 0; i < Samples; i++) {
    float sample = samples[i * Threads + threadIdx.x];
    int bin = sample * Bins;
    bins[bin].sum += sample;
    if (++bins[bin].count > bins[fullest].count)
      fullest = bin;
  }
  means[threadIdx.x] = bins[fullest].sum / bins[fullest].count;
}

static void check(hipError_t status) {
  if (status != hipSuccess) {
    std::fprintf(stderr, "busiest: %s\n", hipGetErrorString(status));
    std::exit(1);
  }
}

int main() {
  float *means, *samples;
  check(hipMallocManaged(&means, Threads * sizeof(float)));
  check(hipMallocManaged(&samples, Threads * Samples * sizeof(float)));
  for (int i = 0; i < Threads * Samples; i++)
    samples[i] = std::rand() % 1000 / 1000.0f;

  busiest<<<1, Threads>>>(means, samples);
  check(hipGetLastError());
  check(hipDeviceSynchronize());
  std::printf("%g\n", means[0]);
}
