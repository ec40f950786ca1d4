; Pointers into different arrays differ, even at equal offsets.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %b = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %b, ptr addrspace(1) %src, i32 16, i1 false)
  %odd = trunc i32 %lane to i1
  %p = select i1 %odd, ptr addrspace(5) %a, ptr addrspace(5) %b
  %i = and i32 %own, 3
  %p.i = getelementptr i32, ptr addrspace(5) %p, i32 %i
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %equal = icmp eq ptr addrspace(5) %p.i, %a.i
  %x = zext i1 %equal to i32
  store i32 %x, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %b, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
