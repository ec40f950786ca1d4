; Two stacks that live in turn shared their bytes of scratch, and so must their tails. An array that is
; indexed by data has no hot end, and stays whole.
; RUN: %opt -mcpu=gfx942 -passes=wavelift-promote-alloca -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=gfx942 %t.ll -o - | FileCheck %s --check-prefix=ASM
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @in_turn(
; CHECK-DAG:   %a.tail = alloca [{{[0-9]+}} x i32]
; CHECK-DAG:   %b.tail = alloca [{{[0-9]+}} x i32]
; CHECK:       call void @llvm.lifetime.start.p5({{.*}} %a.tail)
; CHECK:       call void @llvm.lifetime.end.p5({{.*}} %a.tail)
; CHECK:       call void @llvm.lifetime.start.p5({{.*}} %b.tail)
; ASM-LABEL:   in_turn:
; ASM:         ; ScratchSize: {{9[0-9][0-9]$}}
define amdgpu_kernel void @in_turn(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %a = alloca [256 x i32], align 4, addrspace(5)
  %b = alloca [256 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.lifetime.start.p5(i64 1024, ptr addrspace(5) %a)
  br label %first

first:
  %top = phi i32 [ 1, %entry ], [ %next, %first ]
  %key = phi i32 [ %lane, %entry ], [ %mixed, %first ]
  %slot = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %top
  store i32 %key, ptr addrspace(5) %slot
  %pushes = icmp ult i32 %key, %n
  %step = select i1 %pushes, i32 1, i32 -1
  %next = add i32 %top, %step
  %other = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %next
  %popped = load i32, ptr addrspace(5) %other
  %mixed = xor i32 %popped, %key
  %empty = icmp eq i32 %next, 0
  br i1 %empty, label %between, label %first

between:
  call void @llvm.lifetime.end.p5(i64 1024, ptr addrspace(5) %a)
  call void @llvm.lifetime.start.p5(i64 1024, ptr addrspace(5) %b)
  br label %second

second:
  %top.b = phi i32 [ 1, %between ], [ %next.b, %second ]
  %key.b = phi i32 [ %mixed, %between ], [ %mixed.b, %second ]
  %slot.b = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %top.b
  store i32 %key.b, ptr addrspace(5) %slot.b
  %pushes.b = icmp ult i32 %key.b, %n
  %step.b = select i1 %pushes.b, i32 1, i32 -1
  %next.b = add i32 %top.b, %step.b
  %other.b = getelementptr inbounds i32, ptr addrspace(5) %b, i32 %next.b
  %popped.b = load i32, ptr addrspace(5) %other.b
  %mixed.b = xor i32 %popped.b, %key.b
  %empty.b = icmp eq i32 %next.b, 0
  br i1 %empty.b, label %done, label %second

done:
  call void @llvm.lifetime.end.p5(i64 1024, ptr addrspace(5) %b)
  store i32 %mixed.b, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @by_data(
; CHECK-NEXT:  entry:
; CHECK-NEXT:  %a = alloca [256 x i32]
; CHECK-NOT:   addrspace(3)
define amdgpu_kernel void @by_data(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %a = alloca [256 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %key = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %key
  %next = load i32, ptr addrspace(5) %slot
  store i32 %lane, ptr addrspace(5) %slot
  %found = icmp eq i32 %next, %n
  br i1 %found, label %done, label %loop

done:
  store i32 %key, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }
