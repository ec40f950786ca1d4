; Memory holds poison byte by byte. A byte that shares a register with poison keeps its value.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @never_written(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i8], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 7
  %a.i = getelementptr i8, ptr addrspace(5) %a, i32 %i
  %byte = trunc i32 %lane to i8
  store i8 %byte, ptr addrspace(5) %a.i
  %x = load i8, ptr addrspace(5) %a.i
  store i8 %x, ptr addrspace(1) %dst
  ret void
}

define amdgpu_kernel void @poison_written(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i8], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 8, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i8, ptr addrspace(5) %a, i32 %i
  %byte = trunc i32 %lane to i8
  %sometimes.poison = add nuw i8 %byte, 224
  store i8 %sometimes.poison, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 8, i1 false)
  ret void
}

; Half a value passes through a slot that is otherwise used for a pointer.
define amdgpu_kernel void @through_a_pointer(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %pair = alloca [2 x i32], align 8, addrspace(5)
  %holder = alloca ptr addrspace(1), align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store ptr addrspace(1) %out, ptr addrspace(5) %holder
  %base = load ptr addrspace(1), ptr addrspace(5) %holder
  %half = insertelement <2 x i32> poison, i32 %lane, i32 0
  store <2 x i32> %half, ptr addrspace(5) %pair
  call void @llvm.memcpy(ptr addrspace(5) %holder, ptr addrspace(5) %pair, i32 8, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %pair, ptr addrspace(5) %holder, i32 8, i1 false)
  %x = load i32, ptr addrspace(5) %pair
  %dst = getelementptr i32, ptr addrspace(1) %base, i32 %lane
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
