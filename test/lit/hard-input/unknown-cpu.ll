; With no CPU, or one that LLVM does not know, the budgets are those of the generic target.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @missing(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "amdgpu-flat-work-group-size"="64,64" {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %lane, ptr addrspace(5) %slot
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

define amdgpu_kernel void @unknown(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx9999" {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %lane, ptr addrspace(5) %slot
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

define amdgpu_kernel void @unknown_feature(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "amdgpu-flat-work-group-size"="64,64" "target-cpu"="" "target-features"="+no-such-thing" {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %lane, ptr addrspace(5) %slot
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}
