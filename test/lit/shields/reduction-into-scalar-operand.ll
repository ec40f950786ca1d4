; The loop for a float reduction still leaves its result in a scalar register.
; REQUIRES: llvm-from-22
; RUN: %to_registers %s | llc -mcpu=gfx942 | FileCheck %s
; CHECK:      ASMSTART
; CHECK-NEXT: s_mov_b32 s{{[0-9]+}}, s{{[0-9]+}}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) "target-cpu"="gfx942" {
  %a = alloca [2 x float], addrspace(5)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %v = load <2 x float>, ptr addrspace(1) %in
  store <2 x float> %v, ptr addrspace(5) %a, align 4
  %b = and i32 %x, 1
  %p = getelementptr float, ptr addrspace(5) %a, i32 %b
  %f = load float, ptr addrspace(5) %p
  %r = call float @llvm.amdgcn.wave.reduce.fmax.f32(float %f, i32 0)
  %s = call float asm "s_mov_b32 $0, $1", "=s,s"(float %r)
  store float %s, ptr addrspace(1) %out
  ret void
}
