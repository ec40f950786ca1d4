; An alloca in a loop is a new object each time round: the previous one is still readable.
; It stays, and the array in the entry block is promoted all the same.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.no-scratch.ll
; CHECK: loop:
; CHECK: %fresh = alloca [4 x i32]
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
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %latch ]
  %previous = phi ptr addrspace(5) [ poison, %entry ], [ %cell, %latch ]
  %fresh = alloca [4 x i32], align 4, addrspace(5)
  %cell = getelementptr i32, ptr addrspace(5) %fresh, i32 %i
  store i32 %round, ptr addrspace(5) %cell
  %first = icmp eq i32 %round, 0
  br i1 %first, label %latch, label %look.back
look.back:
  %old = load i32, ptr addrspace(5) %previous
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %round
  store i32 %old, ptr addrspace(5) %slot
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
