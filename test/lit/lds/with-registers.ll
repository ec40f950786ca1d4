; Neither home holds these 80 dwords alone: LDS has 64 a lane, and the limit allows 24 in registers.
; RUN: %no_scratch -amdgpu-promote-alloca-to-vector-limit=96 -pass-remarks=wavelift %s -o %t.ll 2>&1 \
; RUN:   | FileCheck %s
; RUN: %same_as %s %t.ll
; RUN: llc -verify-machineinstrs %t.ll -o - | FileCheck %s --check-prefix=ASM
target triple = "amdgcn-amd-amdhsa"

; CHECK-DAG: 'a' (320 bytes) in kernel 'k' moves to registers
; CHECK-DAG: 'a' (320 bytes) in kernel 'k' moves to LDS
; ASM:       ScratchSize: 0
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [80 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memset(ptr addrspace(5) %a, i8 1, i32 320, i1 false)
  %i = urem i32 %own, 80
  %j = urem i32 %lane, 80
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %a.j = getelementptr i32, ptr addrspace(5) %a, i32 %j
  store i32 %lane, ptr addrspace(5) %a.j
  store i32 %own, ptr addrspace(5) %a.i
  %x = load i32, ptr addrspace(5) %a.j
  store i32 %x, ptr addrspace(1) %dst
  %seam = getelementptr i32, ptr addrspace(5) %a, i32 57
  %dst.1 = getelementptr i32, ptr addrspace(1) %dst, i32 1
  call void @llvm.memcpy(ptr addrspace(1) %dst.1, ptr addrspace(5) %seam, i32 60, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="256,256" "target-cpu"="gfx90a" }
