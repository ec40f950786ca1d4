; Dead blocks use the array, feed a live phi, and use values before they are defined.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  br label %join
dead:
  %late = getelementptr i32, ptr addrspace(5) %early, i32 %index
  %index = load i32, ptr addrspace(5) %late
  %early = getelementptr i32, ptr addrspace(5) %a, i32 1
  store i32 %index, ptr addrspace(5) %a
  call void @llvm.memset(ptr addrspace(5) %late, i8 1, i32 %index, i1 false)
  br i1 poison, label %dead.loop, label %join
dead.loop:
  %round = phi ptr addrspace(5) [ %late, %dead ], [ %round, %dead.loop ]
  store i32 7, ptr addrspace(5) %round
  br label %dead.loop
join:
  %p = phi ptr addrspace(5) [ %slot, %entry ], [ %late, %dead ]
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
