; A ballot of a uniform condition is 0 exactly when the condition is false.
; RUN: %fold %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @any(
; CHECK-NEXT:  store volatile i1 %c,
; CHECK-NEXT:  store volatile i1 %c,
; CHECK-NEXT:  ret void
define amdgpu_kernel void @any(ptr addrspace(1) %out, i1 %c) #0 {
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %left = icmp ne i64 %votes, 0
  %right = icmp ne i64 0, %votes
  store volatile i1 %left, ptr addrspace(1) %out
  store volatile i1 %right, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @none_and_the_mask(
; CHECK-NEXT:  %votes = call i64 @llvm.amdgcn.ballot
; CHECK-NEXT:  [[NOT:%.*]] = xor i1 %c, true
; CHECK-NEXT:  store volatile i1 [[NOT]],
; CHECK-NEXT:  store volatile i64 %votes,
define amdgpu_kernel void @none_and_the_mask(ptr addrspace(1) %out, i1 %c) #0 {
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %none = icmp eq i64 0, %votes
  store volatile i1 %none, ptr addrspace(1) %out
  store volatile i64 %votes, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
