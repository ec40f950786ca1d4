#define LANE __builtin_amdgcn_workitem_id_x()
#ifndef BOUND
#define BOUND 1024
#endif

// The array fits in LDS only if the work-group is small, and is far slower anywhere else.
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, BOUND))) void
count(int *out, const int *in) {
  struct { int bins[16]; } s = {};
#pragma nounroll
  for (int i = 0; i < 256; i++) s.bins[in[LANE] * i >> 4 & 15] += i;
  out[LANE] = s.bins[in[LANE] & 15];
}

extern "C" __attribute__((global)) void copy(int *out, const int *in) { out[LANE] = in[LANE]; }
