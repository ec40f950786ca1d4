; A pointer goes round a loop that has two entries, so LoopInfo sees no loop.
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
  %odd = trunc i32 %lane to i1
  %last = getelementptr i32, ptr addrspace(5) %a, i32 %i
  br i1 %odd, label %left, label %right
left:
  %p = phi ptr addrspace(5) [ %a, %entry ], [ %q.next, %right ]
  %x = load i32, ptr addrspace(5) %p
  %x.new = add i32 %x, 5
  store i32 %x.new, ptr addrspace(5) %p
  %p.next = getelementptr i32, ptr addrspace(5) %p, i32 1
  %p.done = icmp eq ptr addrspace(5) %p, %last
  br i1 %p.done, label %exit, label %right
right:
  %q = phi ptr addrspace(5) [ %a, %entry ], [ %p.next, %left ]
  %y = load i32, ptr addrspace(5) %q
  %y.new = mul i32 %y, 3
  store i32 %y.new, ptr addrspace(5) %q
  %q.next = getelementptr i32, ptr addrspace(5) %q, i32 1
  %q.done = icmp eq ptr addrspace(5) %q, %last
  br i1 %q.done, label %exit, label %left
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
