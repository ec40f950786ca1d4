; The same bytes are written as one type and read as others.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x double], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 3
  %j = and i32 %same, 3
  %a.i = getelementptr double, ptr addrspace(5) %a, i32 %i
  %a.j = getelementptr double, ptr addrspace(5) %a, i32 %j
  %real = uitofp i32 %own to double
  store double %real, ptr addrspace(5) %a.i
  %halves = load <4 x half>, ptr addrspace(5) %a.j
  %reversed = shufflevector <4 x half> %halves, <4 x half> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x half> %reversed, ptr addrspace(5) %a
  %brain = load bfloat, ptr addrspace(5) %a.i
  store bfloat %brain, ptr addrspace(5) %a.j
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
