// The index into the second vector is always clamped, which only a long chain of arithmetic shows.
// RUN: %opencl %lift -O3 -mcpu=gfx900 -c %s -o %t.o
// RUN: %opencl %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -O3 -emit-llvm -S %s -o %t.ll && %same_as %t.input.ll %t.ll
__attribute__((amdgpu_flat_work_group_size(1, 512)))
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), a[24];
  __builtin_memcpy(&a, in + x * 8, sizeof a);
  *(uint *)((ulong)(uint *)a + (in[9] & 15) * 4) ^= in[x * 8];
  out[x] = a[(__builtin_amdgcn_wavefrontsize() / 32) & 15] << 24;
}
