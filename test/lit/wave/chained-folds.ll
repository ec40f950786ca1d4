; Folds that enable further folds all happen in one run.
; Older versions have no wave.shuffle.
; REQUIRES: llvm-from-22
; RUN: %fold %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='call {{.*}}{{shuffle|ballot|permlane}}' < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

; The first shuffle is uniform only as a readlane, and the branch only once the vote has folded.
; CHECK:     [[READ:%.*]] = call i32 @llvm.amdgcn.readlane.i32(i32 %own,
; CHECK:     %odd = trunc i32 [[READ]] to i1
; CHECK:     br i1 %odd,
; CHECK:     store i32 %merged,
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %first = call i32 @llvm.amdgcn.wave.shuffle(i32 %own, i32 3)
  %second = call i32 @llvm.amdgcn.wave.shuffle(i32 %first, i32 %lane)
  %odd = trunc i32 %second to i1
  %votes = call i64 @llvm.amdgcn.ballot(i1 %odd)
  %any = icmp ne i64 %votes, 0
  br i1 %any, label %taken, label %join
taken:
  br label %join
join:
  %merged = phi i32 [ 1, %entry ], [ %second, %taken ]
  %third = call i32 @llvm.amdgcn.wave.shuffle(i32 %merged, i32 %lane)
  store i32 %third, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
