; An alloca that is made at run time gets a fixed size if it has a bound, and one instance at a time.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' --implicit-check-not='call {{.*}}stack' < %t.no-scratch.ll
; RUN: %no_scratch -pass-remarks=wavelift %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
target triple = "amdgcn-amd-amdhsa"

; REMARK: 'a' in kernel 'after_a_branch' is no longer allocated at run time: it never has more than 32 bytes
define amdgpu_kernel void @after_a_branch(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %work, label %done
work:
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %i = and i32 %lane, 7
  %p = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  br label %done
done:
  ret void
}

; REMARK: 'a' in kernel 'bounded_in_a_loop' {{.*}} never has more than 44 bytes
define amdgpu_kernel void @bounded_in_a_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %stack = call ptr addrspace(5) @llvm.stacksave.p5()
  %length = add i32 %trip, 8
  %a = alloca i32, i32 %length, align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %i = and i32 %lane, 7
  %p = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  call void @llvm.stackrestore.p5(ptr addrspace(5) %stack)
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each trip reads the instance of the trip before.
; CHECK-LABEL: @two_instances(
; CHECK:       loop:
; CHECK:       %a = alloca [8 x i32]
define amdgpu_kernel void @two_instances(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %latch ]
  %before = phi ptr addrspace(5) [ poison, %entry ], [ %a, %latch ]
  %a = alloca [8 x i32], align 4, addrspace(5)
  store i32 %trip, ptr addrspace(5) %a
  %is.first = icmp eq i32 %trip, 0
  br i1 %is.first, label %latch, label %read
read:
  %x = load i32, ptr addrspace(5) %before
  store i32 %x, ptr addrspace(1) %dst
  br label %latch
latch:
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
