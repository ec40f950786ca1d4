; A table is read by bytes, and across its words.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.speed.ll
; CHECK: @k.wavelift.table =
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [26 x i8], align 1, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  store [26 x i8] c"abcdefghijklmnopqrstuvwxyz", ptr addrspace(5) %a
  %i = urem i32 %own, 26
  %j = urem i32 %lane, 23
  %a.i = getelementptr i8, ptr addrspace(5) %a, i32 %i
  %a.j = getelementptr i8, ptr addrspace(5) %a, i32 %j
  %letter = load i8, ptr addrspace(5) %a.i
  %four = load i32, ptr addrspace(5) %a.j, align 1
  store i32 %four, ptr addrspace(1) %dst
  %dst.1 = getelementptr i32, ptr addrspace(1) %dst, i32 1
  store i8 %letter, ptr addrspace(1) %dst.1
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
