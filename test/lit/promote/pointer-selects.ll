; Selects of selects, within one array and between arrays of different types.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %b = alloca [11 x i8], align 1, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  call void @llvm.memset(ptr addrspace(5) %b, i8 7, i32 11, i1 false)
  %first = trunc i32 %lane to i1
  %second = icmp ult i32 %lane, 40
  %a.5 = getelementptr i32, ptr addrspace(5) %a, i32 5
  %b.3 = getelementptr i8, ptr addrspace(5) %b, i32 3
  %inner = select i1 %first, ptr addrspace(5) %a, ptr addrspace(5) %a.5
  %outer = select i1 %second, ptr addrspace(5) %inner, ptr addrspace(5) %b.3
  %i = and i32 %own, 1
  %outer.i = getelementptr i32, ptr addrspace(5) %outer, i32 %i
  store i32 %same, ptr addrspace(5) %outer.i, align 1
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  %dst.8 = getelementptr i32, ptr addrspace(1) %dst, i32 8
  call void @llvm.memcpy(ptr addrspace(1) %dst.8, ptr addrspace(5) %b, i32 11, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
