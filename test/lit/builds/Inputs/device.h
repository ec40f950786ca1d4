// Lets the kernels here build as OpenCL C, and as HIP without ROCm's headers.
#pragma once

#ifdef __HIP__
#define DEVICE extern "C" __attribute__((device))
#define GLOBAL
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256)))
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
#else
#define DEVICE
#define GLOBAL __global
#define KERNEL __kernel
#endif

#define LANE __builtin_amdgcn_workitem_id_x()

// Stock LLVM leaves an array of these in scratch.
typedef struct {
  unsigned count;
  unsigned short last;
} Bin;

DEVICE void fill_bins(Bin *bins, GLOBAL const unsigned *in);
DEVICE void fill_words(unsigned *words, GLOBAL const unsigned *in);
