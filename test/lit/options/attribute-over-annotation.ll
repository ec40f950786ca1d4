; The attribute wins over an annotation, in the pass alone and in the default pipeline.
; RUN: %opt -S %s -passes=wavelift-promote-alloca | FileCheck %s
; RUN: %opt -S %s -passes='default<O2>' | FileCheck %s
; CHECK: store volatile i32 1, ptr addrspace(3)
target triple = "amdgcn-amd-amdhsa"

@text = private addrspace(4) constant [20 x i8] c"wavelift-goal=speed\00", section "llvm.metadata"
@llvm.global.annotations = appending addrspace(1) global [1 x { ptr, ptr addrspace(4) }]
  [{ ptr, ptr addrspace(4) } { ptr @k, ptr addrspace(4) @text }], section "llvm.metadata"

define amdgpu_kernel void @k(i32 %i) "wavelift-goal"="no-scratch" "target-cpu"="gfx90a" {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 1, ptr addrspace(5) %a.i
  ret void
}
