// A reduction is in a scalar register, as an "s" operand needs. Its uniform operand need not be.
// Older versions of clang have no builtins for reductions.
// REQUIRES: llvm-from-22
// RUN: %hip --offload-device-only --offload-arch=gfx90a --no-offload-arch=gfx1100 %lift -O3 -S %s -o - | FileCheck %s
// CHECK-COUNT-3: s_add_u32 s{{[0-9]+}}, s{{[0-9]+}}, 1{{$}}
extern "C" __attribute__((global)) void k(unsigned *out, float scale) {
  unsigned steps = scale * 3.0f, next;
  unsigned most = __builtin_amdgcn_wave_reduce_max_u32(steps, 0);
  asm volatile("s_add_u32 %0, %1, 1" : "=s"(next) : "s"(most) : "scc");
  out[__builtin_amdgcn_workitem_id_x()] = next;
}

static __attribute__((device)) unsigned after(unsigned value) {
  unsigned next;
  asm volatile("s_add_u32 %0, %1, 1" : "=s"(next) : "s"(value) : "scc");
  return next;
}

extern "C" __attribute__((global)) void through_a_call(unsigned *out, float scale) {
  *out = after(__builtin_amdgcn_wave_reduce_add_u32(scale * 3.0f, 0) ^ 5);
}

extern "C" __attribute__((global)) void read_of_a_lane(unsigned *out, float scale) {
  *out = after(__builtin_amdgcn_readlane(__builtin_bit_cast(unsigned, __builtin_amdgcn_sqrtf(scale)), 7));
}
