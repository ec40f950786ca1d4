; An index stays valid while the load that gives it is replaced, in either order of the arrays.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @same_array(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %words = load <4 x i32>, ptr addrspace(1) %src
  %links = and <4 x i32> %words, splat (i32 3)
  store <4 x i32> %links, ptr addrspace(5) %a, align 4
  %first = load i32, ptr addrspace(5) %a
  %a.first = getelementptr i32, ptr addrspace(5) %a, i32 %first
  %second = load i32, ptr addrspace(5) %a.first
  %a.second = getelementptr i32, ptr addrspace(5) %a, i32 %second
  store i32 %first, ptr addrspace(5) %a.second
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

define amdgpu_kernel void @each_from_the_other(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %b = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %words = load <4 x i32>, ptr addrspace(1) %src
  %low = and <4 x i32> %words, splat (i32 3)
  %high = lshr <4 x i32> %words, splat (i32 30)
  store <4 x i32> %low, ptr addrspace(5) %a, align 4
  store <4 x i32> %high, ptr addrspace(5) %b, align 4
  %i = load i32, ptr addrspace(5) %a
  %b.i = getelementptr i32, ptr addrspace(5) %b, i32 %i
  %j = load i32, ptr addrspace(5) %b.i
  %a.j = getelementptr i32, ptr addrspace(5) %a, i32 %j
  %length = load i32, ptr addrspace(5) %a.j
  call void @llvm.memset(ptr addrspace(5) %b, i8 -1, i32 %length, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %b, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
