; A function that was left to stock LLVM can have a shape by the end of the pipeline that its late pass
; gets wrong, as this index of 8 bits is. wavelift then gives the array the home that stock would.
; RUN: %opt -S -passes='wavelift-claim,wavelift-release<defer>' %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.ll
; RUN: %same_as %s %t.ll
; CHECK: "wavelift-claimed"="promoted"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) "target-cpu"="gfx942" {
  %a = alloca [4 x i32], align 16, addrspace(5)
  %all = load <4 x i32>, ptr addrspace(1) %in
  store <4 x i32> %all, ptr addrspace(5) %a
  %first = load i8, ptr addrspace(1) %in
  %i = and i8 %first, 3
  %a.i = getelementptr [4 x i32], ptr addrspace(5) %a, i8 0, i8 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %out
  ret void
}
