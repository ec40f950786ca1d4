; A fill with a pattern is not a plain fill.
; Older versions lack the intrinsic.
; REQUIRES: llvm-from-20
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @pattern(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @llvm.experimental.memset.pattern(ptr addrspace(5) %a, i32 %x, i32 %i, i1 false)
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
