; A poison or undef input of a phi or a select does not spoil the lanes that take another.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %find, label %join
find:
  %i = and i32 %own, 3
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  br label %join
join:
  %p = phi ptr addrspace(5) [ %a.i, %find ], [ undef, %entry ]
  %q = select i1 %odd, ptr addrspace(5) %p, ptr addrspace(5) poison
  br i1 %odd, label %write, label %exit
write:
  store i32 %lane, ptr addrspace(5) %q
  br label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
