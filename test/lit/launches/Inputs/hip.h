// As much of HIP as launches need. Its real headers take a second to read.
#define __global__ __attribute__((global))
#define __launch_bounds__(most) __attribute__((amdgpu_flat_work_group_size(1, most)))
#define hipLaunchKernelGGL(kernel, grid, group, lds, stream, ...) \
  (kernel)<<<(grid), (group), (lds), (stream)>>>(__VA_ARGS__)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
typedef struct Stream *hipStream_t;

extern "C" {
int __hipPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0, hipStream_t = 0);
int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, hipStream_t);
int hipFuncSetAttribute(const void *, int, int);
}
