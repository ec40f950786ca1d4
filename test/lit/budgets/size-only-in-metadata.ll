; Only !reqd_work_group_size says how large the group is. At 64 lanes, the bins leave half a wave.
; From LLVM 23, the verifier demands the attribute too.
; UNSUPPORTED: llvm-from-23
; RUN: %opt -passes='default<O3>' %s | llc | FileCheck %s -DSCRATCH=516
; Before LLVM 22, the register allocator spills a few dwords of this plan.
; RUN: %if llvm-from-22 %{ %opt -passes='default<O3>' -wavelift-goal=no-scratch %s | llc | FileCheck %s -DSCRATCH=0 %}
; CHECK: ; ScratchSize: [[SCRATCH]]
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) #0 !reqd_work_group_size !0 {
entry:
  %bins = alloca [128 x i32], align 4, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %bins, i8 0, i32 512, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %i
  %word = load i32, ptr addrspace(1) %src
  %which = and i32 %word, 127
  %bin = getelementptr inbounds i32, ptr addrspace(5) %bins, i32 %which
  %count = load i32, ptr addrspace(5) %bin
  %raised = add i32 %count, 1
  store i32 %raised, ptr addrspace(5) %bin
  %next = add i32 %i, 64
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %own = getelementptr inbounds i32, ptr addrspace(5) %bins, i32 %lane
  %result = load i32, ptr addrspace(5) %own
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "target-cpu"="gfx942" }

!0 = !{i32 64, i32 1, i32 1}
