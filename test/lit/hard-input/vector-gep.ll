; A vector of pointers into the array is not taken apart if something needs it whole.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @merged(ptr addrspace(1) %out, <2 x i32> %indices, <2 x ptr addrspace(5)> %others, i32 %x, i1 %own) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %slots = getelementptr i32, ptr addrspace(5) %a, <2 x i32> %indices
  %either = select i1 %own, <2 x ptr addrspace(5)> %slots, <2 x ptr addrspace(5)> %others
  store <2 x ptr addrspace(5)> %either, ptr addrspace(1) %out
  %slot = extractelement <2 x ptr addrspace(5)> %either, i32 1
  %y = load i32, ptr addrspace(5) %slot
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @gathered(ptr addrspace(1) %out, <2 x i32> %indices, i32 %x) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %slots = getelementptr [4 x i32], ptr addrspace(5) %a, <2 x i32> zeroinitializer, <2 x i32> %indices
  %y = call <2 x i32> @llvm.masked.gather(<2 x ptr addrspace(5)> %slots, i32 4, <2 x i1> splat (i1 true), <2 x i32> poison)
  store <2 x i32> %y, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
