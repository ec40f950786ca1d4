; A load of the whole array is its value at that point, whatever later blocks store.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 16, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %saved = load <4 x i32>, ptr addrspace(5) %a
  %a.round = getelementptr i32, ptr addrspace(5) %a, i32 %round
  store i32 %lane, ptr addrspace(5) %a.round
  %bits = lshr i32 %own, %round
  %keep = trunc i32 %bits to i1
  br i1 %keep, label %latch, label %undo
undo:
  store <4 x i32> %saved, ptr addrspace(5) %a
  br label %latch
latch:
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
