// The kernel that docs/architecture.md follows through the passes.
kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void count(global uint *out, global const uint *in, uint n) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  struct { uint bins[8], steps[2]; } s = {{0}, {1, n}};
  for (uint i = 0; i < n; i++) s.bins[in[64 * i + lane] % 8] += s.steps[i % 2];
  out[lane] = s.bins[lane % 8];
}
