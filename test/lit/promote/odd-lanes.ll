; instcombine misfolds a bitcast of a splat between these vectors, so promotion must not make one.
; RUN: %opt -S -wavelift-goal=no-scratch -passes='wavelift-promote-alloca,instcombine<no-verify-fixpoint>' %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=' = alloca' < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @k(
; CHECK: store <2 x i48> <i48 4294967297, i48 65536>
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [4 x i32], align 16, addrspace(5)
  store <3 x i32> splat (i32 1), ptr addrspace(5) %a
  %halves = load <2 x i48>, ptr addrspace(5) %a
  store <2 x i48> %halves, ptr addrspace(1) %out

  %b = alloca [4 x i32], align 16, addrspace(5)
  store <2 x i48> splat (i48 1), ptr addrspace(5) %b
  %words = load <3 x i32>, ptr addrspace(5) %b
  %next = getelementptr i8, ptr addrspace(1) %out, i32 16
  store <3 x i32> %words, ptr addrspace(1) %next
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,1" "target-cpu"="gfx90a" }
