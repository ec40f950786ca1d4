; VGPRs come in at most eight blocks, so the array fits only if they are blocks of 32.
; DEFINE: %{compile} = %opt -passes='default<O3>' -wavelift-goal=no-scratch | llc | FileCheck %s
; RUN: cat %s | %{compile} -DSCRATCH=516
; RUN: sed 's/size"="16"/size"="32"/' %s | %{compile} -DSCRATCH=0
; CHECK: ; ScratchSize: [[SCRATCH]]
; CHECK: .vgpr_spill_count: 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, ptr addrspace(3) %pool, i32 %n) #0 {
entry:
  %sums = alloca [128 x i32], align 4, addrspace(5)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %sums, i8 0, i32 512, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %i
  %word = load i32, ptr addrspace(1) %src
  %which = and i32 %word, 127
  %slot = getelementptr inbounds i32, ptr addrspace(5) %sums, i32 %which
  %sum = load i32, ptr addrspace(5) %slot
  %raised = add i32 %sum, %lane
  store i32 %raised, ptr addrspace(5) %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %last = and i32 %n, 127
  %from = getelementptr inbounds i32, ptr addrspace(5) %sums, i32 %last
  %result = load i32, ptr addrspace(5) %from
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-dynamic-vgpr-block-size"="16" "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx1200" }
