; A shuffle whose index is uniform is a readlane.
; Older versions have no wave.shuffle.
; REQUIRES: llvm-from-22
; RUN: %fold %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='call i32 @llvm.amdgcn.wave.shuffle' < %t.ll
; RUN: %same_as %s %t.ll
; CHECK: call i32 @llvm.amdgcn.readlane.i32(i32 %own,
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  %from = and i32 %same, 31
  %x = call i32 @llvm.amdgcn.wave.shuffle(i32 %own, i32 %from)
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx1100" }
