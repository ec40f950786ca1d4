// The loop that stands in for each reduction gives its value, under any mask.
// REQUIRES: llvm-from-22
// RUN: %opencl -mcpu=gfx1100 -O3 -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: %opencl -mcpu=gfx1100 -O3 %lift -Rpass=wavelift %s -o %t.hsaco 2>&1 | FileCheck %s
// RUN: %emulator check %t.bc %t.hsaco --shape 64
// CHECK: in kernel 'k' moves to registers
kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x(), a[2] = {in[x * 16], in[x * 16 + 1]};
  uint v = a[in[x * 16 + 2] & 1];
  out[x * 16 + 2] = __builtin_amdgcn_wave_reduce_add_u32(v, 1);
  out[x * 16 + 3] = __builtin_amdgcn_wave_reduce_sub_u32(v, 1);
  out[x * 16 + 4] = __builtin_amdgcn_wave_reduce_min_i32(v, 1) ^ __builtin_amdgcn_wave_reduce_max_u32(v, 1);
  out[x * 16 + 5] = __builtin_amdgcn_wave_reduce_max_i32(v, 1) ^ __builtin_amdgcn_wave_reduce_min_u32(v, 1);
  out[x * 16 + 6] = __builtin_amdgcn_wave_reduce_xor_b64((ulong)v << 9, 1) >> 7;
  if (x % 32 == 3) out[x * 16 + 7] = __builtin_amdgcn_wave_reduce_sub_u32(v, 1);
  if (v & 1) out[x * 16 + 8] = __builtin_amdgcn_wave_reduce_or_b32(v & (v >> 8) & (v >> 16), 1);
}
