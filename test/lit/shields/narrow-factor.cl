// The half that is read from a dword needs its mask, though a 24-bit multiply would not.
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -Os %s -o %t.hsaco
// RUN: %emulator check %t.input.ll %t.hsaco --shape 64 --seeds 2
__attribute__((amdgpu_flat_work_group_size(1, 64)))
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  struct { uchar bytes[2]; _Float16 halves[3]; } a = {{0, 0x23}, {94, 75, 35}}, b;
  for (int j = 0; j < 3; j++) b.halves[j] = 4;
  ulong w = 1 + (ulong)__builtin_astype(b.halves[x % 3], ushort) * 1000003;
  w += (ulong)a.bytes[in[0] % 2] * 1000003;
  out[x] = w ^ w >> 32;
}
