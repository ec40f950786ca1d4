; An access that interleaving would tear in two keeps its object in scratch.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @straddles_slots(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = urem i32 %own, 13
  %a.i = getelementptr i8, ptr addrspace(5) %a, i32 %i
  store volatile i32 %lane, ptr addrspace(5) %a.i, align 1
  ret void
}

define amdgpu_kernel void @volatile_copy(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 32, i1 true)
  call void @llvm.memcpy(ptr addrspace(1) %out, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
