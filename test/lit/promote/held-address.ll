; An address kept in another promotable object does not escape, even two holders deep.
; RUN: %same_values
; RUN: not grep '= alloca' %t.no-scratch.ll %t.vector.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %buffer = alloca [8 x i32], align 4, addrspace(5)
  %view = alloca { i32, ptr addrspace(5) }, align 4, addrspace(5)
  %handle = alloca ptr, align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %buffer, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %data = getelementptr i8, ptr addrspace(5) %view, i32 4
  store i32 %i, ptr addrspace(5) %view
  store ptr addrspace(5) %buffer, ptr addrspace(5) %data
  %flat.view = addrspacecast ptr addrspace(5) %view to ptr
  store ptr %flat.view, ptr addrspace(5) %handle
  %found = load ptr, ptr addrspace(5) %handle
  %found.data = getelementptr i8, ptr %found, i32 4
  %index = load i32, ptr %found
  %base = load ptr addrspace(5), ptr %found.data
  %slot = getelementptr i32, ptr addrspace(5) %base, i32 %index
  store i32 %lane, ptr addrspace(5) %slot
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %buffer, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
