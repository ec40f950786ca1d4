; A table of pointers counts against the user's limit, with the objects that it frees.
; DEFINE: %{within} = %opt -S -passes=wavelift-promote-alloca -disable-promote-alloca-to-lds %s -amdgpu-promote-alloca-to-vector-limit
; RUN: %{within}=8 | FileCheck %s --check-prefix=ALL --implicit-check-not='= alloca'
; RUN: %{within}=16 | FileCheck %s --check-prefix=HELD --implicit-check-not='= alloca'
; RUN: %{within}=24 -o %t.ll && not grep '= alloca' %t.ll && %same_as %s %t.ll
; ALL:  %table = alloca
; ALL:  %a = alloca
; ALL:  %b = alloca
; HELD: %a = alloca
; HELD: %b = alloca
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %table = alloca [4 x ptr addrspace(5)], addrspace(5)
  %a = alloca i32, addrspace(5)
  %b = alloca i32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  store i32 %own, ptr addrspace(5) %a
  store i32 %lane, ptr addrspace(5) %b
  %table.0 = getelementptr inbounds ptr addrspace(5), ptr addrspace(5) %table, i32 0
  store ptr addrspace(5) %a, ptr addrspace(5) %table.0
  %table.1 = getelementptr inbounds ptr addrspace(5), ptr addrspace(5) %table, i32 1
  store ptr addrspace(5) %b, ptr addrspace(5) %table.1
  %table.2 = getelementptr inbounds ptr addrspace(5), ptr addrspace(5) %table, i32 2
  store ptr addrspace(5) %b, ptr addrspace(5) %table.2
  %table.3 = getelementptr inbounds ptr addrspace(5), ptr addrspace(5) %table, i32 3
  store ptr addrspace(5) %a, ptr addrspace(5) %table.3
  %pick = and i32 %own, 3
  %pick.at = getelementptr inbounds ptr addrspace(5), ptr addrspace(5) %table, i32 %pick
  %chosen = load ptr addrspace(5), ptr addrspace(5) %pick.at
  %result = load i32, ptr addrspace(5) %chosen
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
