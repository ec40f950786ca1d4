; None of these calls may fold.
; Older versions lack these intrinsics.
; REQUIRES: llvm-from-22
; RUN: %fold %s -o %t.ll
; RUN: opt -S %s | diff - %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @divergent_value() #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %shuffled = call i32 @llvm.amdgcn.wave.shuffle(i32 %lane, i32 %lane)
  %sum = call i32 @llvm.amdgcn.wave.reduce.add(i32 %lane, i32 0)
  ret void
}

; A float sum rounds at each step, so it is not a product.
define amdgpu_kernel void @float_sum(float %x) #0 {
  %sum = call float @llvm.amdgcn.wave.reduce.fadd(float %x, i32 0)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
