; Pointers stay pointers in their new home: a trip through an integer would lose their provenance.
; RUN: %promoted_right
; RUN: not grep inttoptr %t.no-scratch.ll %t.lds.ll %t.vector.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @global_pointers(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [2 x ptr addrspace(1)], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  store ptr addrspace(1) %in, ptr addrspace(5) %a
  %a.1 = getelementptr ptr addrspace(1), ptr addrspace(5) %a, i32 1
  store ptr addrspace(1) %src, ptr addrspace(5) %a.1
  %i = and i32 %own, 1
  %a.i = getelementptr ptr addrspace(1), ptr addrspace(5) %a, i32 %i
  %p = load ptr addrspace(1), ptr addrspace(5) %a.i
  %x = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

define amdgpu_kernel void @vectors_of_pointers(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [6 x <2 x ptr>], align 16, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %flat = addrspacecast ptr addrspace(1) %src to ptr
  %pair = getelementptr i32, ptr %flat, <2 x i32> <i32 3, i32 7>
  %i = urem i32 %own, 6
  %j = and i32 %lane, 1
  %a.i = getelementptr <2 x ptr>, ptr addrspace(5) %a, i32 %i
  store <2 x ptr> %pair, ptr addrspace(5) %a.i
  %a.i.j = getelementptr ptr, ptr addrspace(5) %a.i, i32 %j
  %p = load ptr, ptr addrspace(5) %a.i.j
  %x = load i32, ptr %p
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
