; The processor is given to llc later. The generic one lacks an instruction, which fails only the trial.
; RUN: %opt -S -passes='default<O3>' %s -o %t.ll 2>&1 | count 0
; RUN: llc -mcpu=gfx942 %t.ll -o - | FileCheck %s
; CHECK: v_dot4_u32_u8
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) "amdgpu-flat-work-group-size"="1,64" {
entry:
  %a = alloca [24 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [24 x i32], ptr addrspace(1) %in, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 96, i1 false)
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %lane, %entry ], [ %sum, %loop ]
  %i = urem i32 %x, 24
  %a.i = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %old = load i32, ptr addrspace(5) %a.i
  %sum = call i32 @llvm.amdgcn.udot4(i32 %old, i32 %old, i32 %x, i1 false)
  store i32 %sum, ptr addrspace(5) %a.i
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %dst
  ret void
}
