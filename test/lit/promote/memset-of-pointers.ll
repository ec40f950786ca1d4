; An array of pointers that memset has cleared reads as null, except where it was written.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [2 x [2 x ptr addrspace(1)]], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memset(ptr addrspace(5) %a, i8 0, i32 32, i1 false)
  %i = and i32 %own, 1
  %j = and i32 %lane, 3
  %a.i = getelementptr [2 x ptr addrspace(1)], ptr addrspace(5) %a, i32 %i, i32 1
  store ptr addrspace(1) %src, ptr addrspace(5) %a.i
  %a.j = getelementptr ptr addrspace(1), ptr addrspace(5) %a, i32 %j
  %p = load ptr addrspace(1), ptr addrspace(5) %a.j
  %is.null = icmp eq ptr addrspace(1) %p, null
  %safe = select i1 %is.null, ptr addrspace(1) %in, ptr addrspace(1) %p
  %x = load i32, ptr addrspace(1) %safe
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
