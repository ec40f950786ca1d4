; A value that is uniform in a loop differs by lane once lanes have left on different trips. That
; also goes for the result of a fold in the loop.
; RUN: %fold %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %difftest compare %s %t.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK:     loop:
; CHECK-NOT: call
; CHECK:     exit:
; CHECK:     %most = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %trip,
; CHECK:     %late = call i64 @llvm.amdgcn.ballot.i64(i1 %third)
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %last = urem i32 %own, 5
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inside = call i32 @llvm.amdgcn.readlane(i32 %trip, i32 0)
  %third = icmp eq i32 %inside, 2
  %votes = call i64 @llvm.amdgcn.ballot(i1 %third)
  %any = icmp ne i64 %votes, 0
  %next = add i32 %trip, 1
  %more = icmp ult i32 %trip, %last
  br i1 %more, label %loop, label %exit
exit:
  %most = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %inside, i32 0)
  %late = call i64 @llvm.amdgcn.ballot(i1 %any)
  %anyone = icmp ne i64 %late, 0
  %x = select i1 %anyone, i32 %most, i32 -1
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
