; A shield must not give inline assembly or readfirstlane a number that they cannot take.
; RUN: %opt -S -mcpu=gfx1030 -passes=wavelift-shield %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=gfx1030 %t.ll -o /dev/null
; RUN: opt -S -mcpu=gfx1030 %s -o %t.input.ll && %same_as %t.input.ll %t.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL:   @wide(
; CHECK-COUNT-4: call i32 asm "", "=v,0"
define amdgpu_kernel void @wide(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %n = load i32, ptr addrspace(1) %in
  %rows = load <4 x i128>, ptr addrspace(1) %in
  %index = and i32 %n, 3
  %row = extractelement <4 x i128> %rows, i32 %index
  %shifted = shl i128 %row, 16
  store i128 %shifted, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL:   @odd(
; CHECK:         call i64 asm "", "=v,0"
define amdgpu_kernel void @odd(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %n = load i32, ptr addrspace(1) %in
  %whole = load <4 x i64>, ptr addrspace(1) %in
  %rows = trunc <4 x i64> %whole to <4 x i48>
  %index = and i32 %n, 3
  %row = extractelement <4 x i48> %rows, i32 %index
  %shifted = shl i48 %row, 16
  store i48 %shifted, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL:   @operand(
; CHECK-COUNT-5: call i32 @llvm.amdgcn.readfirstlane.i32
define amdgpu_kernel void @operand(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %lane)
  %wide = zext i32 %first to i128
  call void asm sideeffect "", "s"(i128 %wide)
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %first, ptr addrspace(1) %own
  ret void
}
