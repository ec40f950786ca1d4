; The trials leave nothing behind: no copy of the kernel, of its callee or of a loser's LDS, no mark,
; and no remark of the code generator. The result has the input's values.
; RUN: %opt -S -passes=wavelift-promote-alloca -wavelift-trial-codegen -pass-remarks=.* -pass-remarks-missed=.* \
; RUN:   -pass-remarks-analysis=.* %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=REMARKS --implicit-check-not=remark:
; RUN: FileCheck %s --implicit-check-not='{{^define|^@|= alloca|promote-alloca|wavelift-claimed}}' < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

; REMARKS: remark: {{.*}} a plan for 'k' is forecast
; REMARKS: remark: {{.*}} 'a' (64 bytes) in kernel 'k' moves to LDS
; REMARKS: remark: {{.*}} 'k' is estimated to need
; CHECK:   {{^}}@step = internal
; CHECK:   {{^}}@k.wavelift.lds = internal
; CHECK:   {{^}}define amdgpu_kernel void @k(
; CHECK:   {{^}}define internal i32 @next(
@step = internal addrspace(4) constant i32 1

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [16 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memset(ptr addrspace(5) %a, i8 1, i32 64, i1 false)
  %first = call i32 @next(i32 %lane)
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %first, %entry ], [ %sum, %loop ]
  %i = urem i32 %x, 16
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %old = load i32, ptr addrspace(5) %a.i
  %sum = add i32 %old, %x
  store i32 %sum, ptr addrspace(5) %a.i
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  store i32 %sum, ptr addrspace(1) %dst
  ret void
}

define internal i32 @next(i32 %x) noinline #0 {
  %step = load i32, ptr addrspace(4) @step
  %sum = add i32 %x, %step
  ret i32 %sum
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx1100" }
