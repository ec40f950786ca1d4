// Stock LLVM's wave combine also runs in code generation, where it drops a read of a lane that an
// "s" operand needs. Loading the plugin switches it off, even if no pass of the optimiser runs.

// DEFINE: %{flags} = -nogpulib -O2 -fpass-plugin=%plugin
// RUN: %hip --offload-device-only --offload-arch=gfx90a %{flags} -emit-llvm -c %s -o %t.bc
// RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a %{flags} -Xclang -disable-llvm-passes \
// RUN:   -S %t.bc -o - | FileCheck %s

// CHECK: v_read{{(first)?}}lane_b32 [[SCALAR:s[0-9]+]],
// CHECK: s_add_u32 s{{[0-9]+}}, [[SCALAR]], 1{{$}}
extern "C" __attribute__((global)) void k(unsigned *out, float scale) {
  unsigned root = __builtin_bit_cast(unsigned, __builtin_amdgcn_sqrtf(scale)), next;
  asm volatile("s_add_u32 %0, %1, 1" : "=s"(next) : "s"(__builtin_amdgcn_readlane(root, 7)) : "scc");
  *out = next;
}
