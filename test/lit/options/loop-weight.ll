; There is room for one array. One has two accesses in a loop, and the other has four outside it.
; DEFINE: %{run} = %to_registers -amdgpu-promote-alloca-to-vector-limit=32 %s -promote-alloca-vector-loop-user-weight
; RUN: %{run}=20 | FileCheck %s --implicit-check-not='= alloca' -DLEFT=outside
; RUN: %{run}=0 | FileCheck %s --implicit-check-not='= alloca' -DLEFT=inside
; CHECK: %[[LEFT]] = alloca
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %j) "target-cpu"="gfx1100" {
entry:
  %inside = alloca [8 x i32], align 4, addrspace(5)
  %outside = alloca [8 x i32], align 4, addrspace(5)
  %inside.i = getelementptr i32, ptr addrspace(5) %inside, i32 %i
  %inside.j = getelementptr i32, ptr addrspace(5) %inside, i32 %j
  %outside.i = getelementptr i32, ptr addrspace(5) %outside, i32 %i
  %outside.j = getelementptr i32, ptr addrspace(5) %outside, i32 %j
  store i32 %i, ptr addrspace(5) %outside.i
  store i32 %j, ptr addrspace(5) %outside.j
  %x = load i32, ptr addrspace(5) %outside.i
  %y = load i32, ptr addrspace(5) %outside.j
  br label %loop
loop:
  %trip = phi i32 [ %x, %entry ], [ %next, %loop ]
  store i32 %trip, ptr addrspace(5) %inside.i
  %z = load i32, ptr addrspace(5) %inside.j
  store i32 %z, ptr addrspace(1) %out
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, %y
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
