; One write that breaks the rule keeps the array out of constant memory.
; RUN: %promoted_right
; RUN: not grep wavelift.table %t.speed.ll %t.no-scratch.ll
target triple = "amdgcn-amd-amdhsa"

@changeable = addrspace(1) global [8 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8]

define amdgpu_kernel void @two_constants(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  store <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>, ptr addrspace(5) %a, align 4
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %before = load i32, ptr addrspace(5) %a.i
  store i8 9, ptr addrspace(5) %a
  %after = load i32, ptr addrspace(5) %a.i
  %both = mul i32 %before, %after
  store i32 %both, ptr addrspace(1) %dst
  ret void
}

define amdgpu_kernel void @variable_offset(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memset(ptr addrspace(5) %a, i8 0, i32 32, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 1, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @variable_source(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) @changeable, i32 32, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
