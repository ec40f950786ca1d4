; A 32-bit ballot in a wave of 64, which the back end cannot select, is half of a full one.
; RUN: %opt -passes='default<O3>' %s -S -o %t.ll && %same_as %s %t.ll
; RUN: llc -verify-machineinstrs %t.ll -o %t.s
; RUN: FileCheck %s < %t.ll
; RUN: %shield %skip=narrow-ballot %s -o %t.bare.ll && %fails llc %no-stock-combine %t.bare.ll -o /dev/null
; CHECK: call i64 @llvm.amdgcn.ballot.i64
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  %odd = trunc i32 %same to i1
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 %odd)
  %some = icmp ne i32 %votes, 0
  %result = select i1 %some, i32 %own, i32 7
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
