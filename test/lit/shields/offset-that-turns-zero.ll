; The wave's number is 0, which shows only in the machine code.
; UNSUPPORTED: llvm-from-23
; RUN: %opt -S -mcpu=gfx1100 -passes=wavelift-shield %s -o %t.ll
; RUN: llc -mcpu=gfx1100 -verify-machineinstrs %t.ll -o /dev/null
; RUN: FileCheck %s < %t.ll
; RUN: %shield -mcpu=gfx1100 %skip=zero-offset %s -o %t.bare.ll && %fails llc -mcpu=gfx1100 -verify-machineinstrs %t.bare.ll -o /dev/null
; CHECK: call i32 asm "", "=s,0"(i32 %wave)
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,32" {
  %bytes = alloca [4 x i8], align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %bytes to ptr
  call void asm sideeffect "", "v"(ptr %flat)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %number = lshr i32 %lane, 5
  %wave = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %number)
  %offset = zext i32 %wave to i64
  %start = ptrtoint ptr %flat to i64
  %sum = or i64 %start, %offset
  %byte = inttoptr i64 %sum to ptr
  store ptr %byte, ptr %byte
  ret void
}
