; A loop-carried pointer walks to a limit, which may lie outside the array.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @up_to_the_end(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %start = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %end = getelementptr i32, ptr addrspace(5) %a, i32 8
  br label %loop
loop:
  %p = phi ptr addrspace(5) [ %start, %entry ], [ %next, %loop ]
  %x = load i32, ptr addrspace(5) %p
  %y = xor i32 %x, %lane
  store i32 %y, ptr addrspace(5) %p
  %next = getelementptr i32, ptr addrspace(5) %p, i32 1
  %more = icmp ne ptr addrspace(5) %next, %end
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @down_past_the_start(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [16 x i16], align 2, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 15
  %start = getelementptr i16, ptr addrspace(5) %a, i32 %i
  br label %loop
loop:
  %p = phi ptr addrspace(5) [ %start, %entry ], [ %next, %loop ]
  store i16 9, ptr addrspace(5) %p
  %next = getelementptr i16, ptr addrspace(5) %p, i32 -3
  %more = icmp uge ptr addrspace(5) %next, %a
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

; The pointer is uniform in the loop, and differs by lane after it.
define amdgpu_kernel void @used_after_a_divergent_exit(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [16 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 64, i1 false)
  %i = and i32 %own, 15
  %stop = getelementptr i32, ptr addrspace(5) %a, i32 %i
  br label %loop
loop:
  %p = phi ptr addrspace(5) [ %a, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr addrspace(5) %p, i32 1
  %more = icmp ult ptr addrspace(5) %p, %stop
  br i1 %more, label %loop, label %exit
exit:
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 64, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
