; With room for one array, the one that a loop uses goes first, though the other has more uses.
; One that is too large, and hotter still, does not stop it.
; RUN: %to_registers -amdgpu-promote-alloca-to-vector-limit=32 %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.ll
; RUN: %same_as %s %t.ll
; CHECK: %large = alloca
; CHECK: %cold = alloca
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %large = alloca [16 x i32], align 4, addrspace(5)
  %cold = alloca [8 x i32], align 4, addrspace(5)
  %hot = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %large, ptr addrspace(1) %src, i32 64, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %cold, ptr addrspace(1) %src, i32 32, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %hot, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %same, 7
  %cold.i = getelementptr i32, ptr addrspace(5) %cold, i32 %i
  %old = load i32, ptr addrspace(5) %cold.i
  store i32 %lane, ptr addrspace(5) %cold.i
  store i32 %old, ptr addrspace(5) %cold
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = and i32 %round, 7
  %k = and i32 %round, 15
  %hot.j = getelementptr i32, ptr addrspace(5) %hot, i32 %j
  %large.k = getelementptr i32, ptr addrspace(5) %large, i32 %k
  %x = load i32, ptr addrspace(5) %hot.j
  %y = load i32, ptr addrspace(5) %large.k
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(5) %large.k
  %z = load i32, ptr addrspace(5) %large.k
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 200
  br i1 %more, label %loop, label %exit
exit:
  store i32 %z, ptr addrspace(1) %dst
  %dst.8 = getelementptr i32, ptr addrspace(1) %dst, i32 8
  call void @llvm.memcpy(ptr addrspace(1) %dst.8, ptr addrspace(5) %cold, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx1030" }
