; A <3 x i32> takes 16 bytes. Storing one leaves the last four as they were.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @one(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca <3 x i32>, align 16, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  store <3 x i32> <i32 1, i32 2, i32 3>, ptr addrspace(5) %a
  %i = and i32 %own, 3
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

define amdgpu_kernel void @array(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x <3 x i32>], align 16, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 64, i1 false)
  %i = and i32 %own, 3
  %a.i = getelementptr <3 x i32>, ptr addrspace(5) %a, i32 %i
  store <3 x i32> <i32 1, i32 2, i32 3>, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 64, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
