; The two ends of a move overlap, in either direction.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fixed_length(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 3
  %from = getelementptr i32, ptr addrspace(5) %a, i32 2
  %to = getelementptr i32, ptr addrspace(5) %a, i32 %i
  call void @llvm.memmove(ptr addrspace(5) align 4 %to, ptr addrspace(5) align 4 %from, i32 20, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @variable_length(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 15
  %length = urem i32 %lane, 17
  %from = getelementptr i8, ptr addrspace(5) %a, i32 7
  %to = getelementptr i8, ptr addrspace(5) %a, i32 %i
  call void @llvm.memmove(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 %length, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @through_a_select(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %b = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  call void @llvm.memset(ptr addrspace(5) %b, i8 3, i32 32, i1 false)
  %odd = trunc i32 %lane to i1
  %from = select i1 %odd, ptr addrspace(5) %a, ptr addrspace(5) %b
  %to = getelementptr i32, ptr addrspace(5) %a, i32 1
  %length = and i32 %own, 28
  call void @llvm.memmove(ptr addrspace(5) %to, ptr addrspace(5) %from, i32 %length, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
