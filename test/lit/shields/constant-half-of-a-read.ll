; The low dword of the wide read is 0, which shows only in the machine code.
; LLVM 23 has neither the fault nor the shield.
; UNSUPPORTED: llvm-from-23
; RUN: %opt -S -mcpu=gfx90a -passes=wavelift-shield %s -o %t.ll
; RUN: llc -mcpu=gfx90a -verify-machineinstrs %t.ll -o /dev/null
; RUN: FileCheck %s < %t.ll
; RUN: %if llvm-22 %{ %shield -mcpu=gfx90a %skip=late-constant-index %s -o %t.bare.ll && %fails llc -mcpu=gfx90a -verify-machineinstrs %t.bare.ll -o /dev/null %}
; CHECK: [[INDEX:%.*]] = call i32 asm "", "=s,0"
; CHECK: extractelement <9 x i32> %{{.*}}, i32 [[INDEX]]
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %high) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %row = load volatile <9 x i32>, ptr addrspace(1) %own
  %wide = shl i64 %high, 32
  %read = call i64 @llvm.amdgcn.readfirstlane.i64(i64 %wide)
  %index = trunc i64 %read to i32
  %element = extractelement <9 x i32> %row, i32 %index
  store i32 %element, ptr addrspace(1) %out
  ret void
}
