; Shuffling a uniform value, or reducing it idempotently, gives the value.
; Older versions lack these intrinsics.
; REQUIRES: llvm-from-22
; RUN: %fold %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL:    @folded(
; CHECK-NOT:      call
; CHECK-COUNT-5:  store volatile i32 %x, ptr addrspace(1) %out
; CHECK-COUNT-2:  store volatile float %f, ptr addrspace(1) %out
; CHECK-NEXT:     ret void
define amdgpu_kernel void @folded(ptr addrspace(1) %out, i32 %x, float %f, i32 %n) #0 {
  %shuffled = call i32 @llvm.amdgcn.wave.shuffle(i32 %x, i32 %n)
  %min = call i32 @llvm.amdgcn.wave.reduce.min(i32 %x, i32 0)
  %max = call i32 @llvm.amdgcn.wave.reduce.max(i32 %x, i32 0)
  %and = call i32 @llvm.amdgcn.wave.reduce.and(i32 %x, i32 1)
  %or = call i32 @llvm.amdgcn.wave.reduce.or(i32 %x, i32 2)
  %fmin = call float @llvm.amdgcn.wave.reduce.fmin(float %f, i32 0)
  %fmax = call float @llvm.amdgcn.wave.reduce.fmax(float %f, i32 0)
  store volatile i32 %shuffled, ptr addrspace(1) %out
  store volatile i32 %min, ptr addrspace(1) %out
  store volatile i32 %max, ptr addrspace(1) %out
  store volatile i32 %and, ptr addrspace(1) %out
  store volatile i32 %or, ptr addrspace(1) %out
  store volatile float %fmin, ptr addrspace(1) %out
  store volatile float %fmax, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
