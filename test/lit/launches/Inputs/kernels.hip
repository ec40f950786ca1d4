#define LANE __builtin_amdgcn_workitem_id_x()
#ifndef BOUND
#define BOUND 1024
#endif

// The array fits in LDS only if the work-group is small, and is slower as the vector that LLVM
// would make of it early.
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, BOUND))) void
count(int *out, const int *in) {
  int bins[16] = {};
#pragma nounroll
  for (int i = 0; i < 256; i++) bins[in[LANE] * i >> 4 & 15] += i;
  out[LANE] = bins[in[LANE] & 15];
}

extern "C" __attribute__((global)) void copy(int *out, const int *in) { out[LANE] = in[LANE]; }
