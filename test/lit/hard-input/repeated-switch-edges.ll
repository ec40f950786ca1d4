; Several edges from one switch enter one phi, which must get the same value on each of them, even
; when a variable-length memset has split the switch's block.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %b = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  call void @llvm.memset(ptr addrspace(5) %b, i8 9, i32 16, i1 false)
  call void @llvm.memset(ptr addrspace(5) %a, i8 1, i32 %i, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %case = and i32 %lane, 7
  switch i32 %case, label %join [ i32 0, label %join
                                  i32 1, label %other
                                  i32 2, label %other
                                  i32 3, label %join ]
other:
  %q = phi ptr addrspace(5) [ %b, %entry ], [ %b, %entry ]
  store i32 %own, ptr addrspace(5) %q
  br label %join
join:
  %p = phi ptr addrspace(5) [ %slot, %entry ], [ %q, %other ], [ %slot, %entry ], [ %slot, %entry ]
  %old = load i32, ptr addrspace(5) %p
  store i32 %old, ptr addrspace(5) %a
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
