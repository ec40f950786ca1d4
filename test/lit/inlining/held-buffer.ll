; The callee gets only the struct. The buffer that the struct points to is freed with it.
; RUN: %no_scratch %s -o %t.ll
; RUN: not grep '= alloca' %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %buffer = alloca [8 x i32], align 4, addrspace(5)
  %stack = alloca { ptr, i32 }, align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %buffer, ptr addrspace(1) %src, i32 32, i1 false)
  %flat = addrspacecast ptr addrspace(5) %buffer to ptr
  store ptr %flat, ptr addrspace(5) %stack
  %top = getelementptr i8, ptr addrspace(5) %stack, i32 8
  %depth = and i32 %own, 3
  store i32 %depth, ptr addrspace(5) %top
  call void @push(ptr addrspace(5) %stack, i32 %lane)
  call void @push(ptr addrspace(5) %stack, i32 %same)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %buffer, i32 32, i1 false)
  ret void
}

define void @push(ptr addrspace(5) %stack, i32 %x) #0 {
  %data = load ptr, ptr addrspace(5) %stack
  %top = getelementptr i8, ptr addrspace(5) %stack, i32 8
  %depth = load i32, ptr addrspace(5) %top
  %slot = getelementptr i32, ptr %data, i32 %depth
  store i32 %x, ptr %slot
  %deeper = add i32 %depth, 1
  store i32 %deeper, ptr addrspace(5) %top
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
