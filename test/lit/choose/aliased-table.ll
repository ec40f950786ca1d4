; Half of the record is a copy of a constant table, which the kernel names by an alias.
; RUN: %opt -passes='default<O3>' -wavelift-trial-codegen %s -S -o %t.ll && %same_as %s %t.ll
; RUN: llc -verify-machineinstrs %t.ll -o %t.s
; RUN: not grep '= alloca' %t.ll
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(4) constant [8 x i32] [i32 11, i32 2000, i32 300000, i32 4, i32 5555555, i32 6, i32 77777777, i32 9]
@weights = alias [8 x i32], ptr addrspace(4) @table

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %record = alloca { [8 x i32], [8 x i32] }, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  %counts = getelementptr inbounds { [8 x i32], [8 x i32] }, ptr addrspace(5) %record, i32 0, i32 1
  call void @llvm.memcpy.p5.p4.i32(ptr addrspace(5) align 4 %record, ptr addrspace(4) align 4 @weights, i32 32, i1 false)
  call void @llvm.memset.p5.i32(ptr addrspace(5) align 4 %counts, i8 0, i32 32, i1 false)
  %pick = and i32 %own, 7
  %slot = and i32 %lane, 7
  %weight.at = getelementptr inbounds i32, ptr addrspace(5) %record, i32 %pick
  %slot.at = getelementptr inbounds i32, ptr addrspace(5) %counts, i32 %slot
  %pick.at = getelementptr inbounds i32, ptr addrspace(5) %counts, i32 %pick
  %weight = load i32, ptr addrspace(5) %weight.at
  store i32 %weight, ptr addrspace(5) %slot.at
  %result = load i32, ptr addrspace(5) %pick.at
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
