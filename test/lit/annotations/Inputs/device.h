// Lets a test build as OpenCL C, and as HIP without ROCm's headers.
#ifdef __HIP__
#define GLOBAL
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64)))
#else
#define GLOBAL global
#define KERNEL kernel __attribute__((amdgpu_flat_work_group_size(1, 64)))
#endif

#define LANE __builtin_amdgcn_workitem_id_x()
#define GOAL(goal) __attribute__((annotate("wavelift-goal=" goal)))
#define HOME(home) __attribute__((annotate("wavelift-home=" home)))
