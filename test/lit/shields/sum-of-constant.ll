; The sum of 1 over the wave is the number of active lanes, with or without our folds.
; Older versions have no sum over the wave.
; REQUIRES: llvm-from-21
; RUN: %opt -passes='default<O3>' %s -S -o %t.ll && %same_as %s %t.ll
; RUN: llc -verify-machineinstrs %t.ll -o %t.s
; RUN: %opt -passes='default<O3>' %no-stock-combine %s -S -o %t.ll && %same_as %s %t.ll
; RUN: llc -verify-machineinstrs %t.ll -o %t.s
; RUN: %opt -passes='lto<O2>' %s -S -o %t.ll && %same_as %s %t.ll
; RUN: %if llvm-22 %{ %opt -passes='default<O3>' %skip=constant-reduction %s -S -o %t.bare.ll && not %same_as %s %t.bare.ll %}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  %count = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 1, i32 0)
  %result = add i32 %count, %own
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
