; Dead code may define a pointer by itself. Following it back to an object must end.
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
  %self = getelementptr i32, ptr addrspace(5) %self, i32 1
  %either = select i1 true, ptr addrspace(5) %either, ptr addrspace(5) %a
  %ping = getelementptr i8, ptr addrspace(5) %pong, i32 4
  %pong = select i1 false, ptr addrspace(5) %ping, ptr addrspace(5) %either
  %count = add i32 %count, 1
  %counted = getelementptr i32, ptr addrspace(5) %a, i32 %count
  store i32 1, ptr addrspace(5) %self
  store i32 2, ptr addrspace(5) %pong
  store i32 3, ptr addrspace(5) %counted
  br i1 poison, label %join, label %dead.too
dead.too:
  br label %join
join:
  %p = phi ptr addrspace(5) [ %slot, %entry ], [ %self, %dead ], [ %ping, %dead.too ]
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
