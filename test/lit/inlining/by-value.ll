; A callee that changes its `byval` copy does not change the caller's array once it is inlined.
; RUN: %no_scratch %s -o %t.ll
; RUN: not grep '= alloca' %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %i = and i32 %own, 3
  %x = call i32 @clobber(ptr addrspace(5) byval([4 x i32]) align 4 %a, i32 %i)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  %dst.4 = getelementptr i32, ptr addrspace(1) %dst, i32 4
  store i32 %x, ptr addrspace(1) %dst.4
  ret void
}

define i32 @clobber(ptr addrspace(5) byval([4 x i32]) align 4 %copy, i32 %i) #0 {
  %slot = getelementptr i32, ptr addrspace(5) %copy, i32 %i
  store i32 0, ptr addrspace(5) %slot
  %first = load i32, ptr addrspace(5) %copy
  ret i32 %first
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
