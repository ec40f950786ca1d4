; A volatile object moves only to LDS. Its accesses keep their widths
; and their order, and it is interleaved at the widest.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' --implicit-check-not=' volatile ' < %t.no-scratch.ll
; RUN: diff %t.speed.ll %t.no-scratch.ll
; RUN: opt -S %s -o %t.input && diff %t.input %t.vector.ll
; RUN: llc -verify-machineinstrs %t.no-scratch.ll -o - | FileCheck %s --check-prefix=ASM
target triple = "amdgcn-amd-amdhsa"

; CHECK: define
; CHECK: store volatile i64 %{{.*}}, ptr addrspace(3) %{{.*}}, align 8
; CHECK: store volatile i8 1, ptr addrspace(3)
; CHECK: load volatile i16, ptr addrspace(3)
; CHECK: load volatile i32, ptr addrspace(3)
; ASM:   ScratchSize: 0
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i64], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  %a.i = getelementptr i64, ptr addrspace(5) %a, i32 %i
  %wide = sext i32 %own to i64
  store volatile i64 %wide, ptr addrspace(5) %a.i
  %byte = getelementptr i8, ptr addrspace(5) %a.i, i32 5
  store volatile i8 1, ptr addrspace(5) %byte
  %unused = load volatile i16, ptr addrspace(5) %a.i
  %high = getelementptr i8, ptr addrspace(5) %a.i, i32 4
  %x = load volatile i32, ptr addrspace(5) %high
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
