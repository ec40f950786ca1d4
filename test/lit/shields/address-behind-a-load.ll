; The back end forwards the store to the load, and then has a select between halves of an address.
; The array only makes this a function in which something is promoted.
; RUN: %opt -S -mcpu=gfx942 -passes='wavelift-promote-alloca<goal=no-scratch>' %s -o %t.ll
; RUN: llc -mcpu=gfx942 %t.ll -o - | FileCheck %s
; RUN: %shield -mcpu=gfx942 %skip=address-halves %s -o %t.bare.ll && %fails llc -mcpu=gfx942 %t.bare.ll -o /dev/null
; CHECK: table@
; CHECK: ; ScratchSize: 0
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(1) global [4 x i32] zeroinitializer

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(3) %row, i32 %n, i1 %is_low) {
  %array = alloca [2 x i32], addrspace(5)
  %index = and i32 %n, 1
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store <2 x i32> <i32 3, i32 4>, ptr addrspace(5) %array
  %addend = load float, ptr addrspace(5) %slot

  store i32 ptrtoint (ptr addrspace(1) @table to i32), ptr addrspace(3) %row
  %low = load i32, ptr addrspace(3) %row
  %half = select i1 %is_low, i32 %low, i32 7
  %float = uitofp i32 %half to float
  %sum = fadd float %float, 3.0
  %all = fmul float %sum, %addend
  store float %all, ptr addrspace(1) %out
  ret void
}
