; Every entry has the flag 3, so the sum over 64 lanes is 192, also once promotion shows that.
; Older versions have no sum over the wave.
; REQUIRES: llvm-from-21
; RUN: %opt -passes='default<O3>' %s -S -o %t.ll && %same_as %s %t.ll
; RUN: llc -verify-machineinstrs %t.ll -o %t.s
; RUN: %opt -passes=wavelift-promote-alloca %s | opt -O3 -S -o %t.ll && %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %table = alloca [4 x { i32, float }], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  br label %fill

fill:
  %i = phi i32 [ 0, %entry ], [ %next, %fill ]
  %flag.i = getelementptr inbounds [4 x { i32, float }], ptr addrspace(5) %table, i32 0, i32 %i, i32 0
  %value.i = getelementptr inbounds [4 x { i32, float }], ptr addrspace(5) %table, i32 0, i32 %i, i32 1
  %value = add i32 %own, %i
  store i32 3, ptr addrspace(5) %flag.i
  store i32 %value, ptr addrspace(5) %value.i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %fill, label %read

read:
  %pick = and i32 %own, 3
  %flag.at = getelementptr inbounds [4 x { i32, float }], ptr addrspace(5) %table, i32 0, i32 %pick, i32 0
  %value.at = getelementptr inbounds [4 x { i32, float }], ptr addrspace(5) %table, i32 0, i32 %pick, i32 1
  %flag = load i32, ptr addrspace(5) %flag.at
  %picked = load i32, ptr addrspace(5) %value.at
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %flag, i32 0)
  %result = xor i32 %sum, %picked
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
