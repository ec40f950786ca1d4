; Each work-item has LDS of its own in one, two and three dimensions, on each kind of loader.
; The `amdgpu-no-*` attributes that the new reads contradict must go.
; RUN: %to_lds -mtriple=amdgcn-amd-amdhsa %s -o %t.hsa.ll
; RUN: %to_lds -mtriple=amdgcn-mesa-mesa3d %s -o %t.mesa.ll
; RUN: %to_lds -mtriple=amdgcn-amd-amdpal %s -o %t.pal.ll
; RUN: FileCheck %s --check-prefixes=CHECK,HIDDEN --implicit-check-not='= alloca' < %t.hsa.ll
; RUN: FileCheck %s --check-prefixes=CHECK,PACKET --implicit-check-not='= alloca' < %t.mesa.ll
; RUN: %to_lds -mtriple=amdgcn-amd-amdhsa -amdhsa-code-object-version=4 %s | FileCheck %s --check-prefixes=CHECK,PACKET
; RUN: FileCheck %s --check-prefixes=CHECK,OTHER --implicit-check-not='= alloca' < %t.pal.ll
; RUN: opt -mtriple=amdgcn-amd-amdhsa %s -o %t.bc
; RUN: %same_as %t.bc %t.hsa.ll --kernel required
; RUN: %same_as %t.bc %t.hsa.ll --kernel launched --shape 120
; RUN: %same_as %t.bc %t.hsa.ll --kernel launched --shape 12x10
; RUN: %same_as %t.bc %t.hsa.ll --kernel launched --shape 3x8x5
; RUN: %same_as %t.bc %t.mesa.ll --kernel launched --shape 3x8x5
; RUN: %same_as %t.bc %t.pal.ll --kernel launched --shape 1x1x64
; RUN: llc -verify-machineinstrs %t.mesa.ll -o - | FileCheck %s --check-prefix=ASM
; RUN: llc -verify-machineinstrs %t.pal.ll -o - | FileCheck %s --check-prefix=ASM

; ASM: LDSByteSize: 1920 bytes
; ASM: LDSByteSize: 1680 bytes

; CHECK: define amdgpu_kernel void @launched({{.*}}) [[LAUNCHED:#[0-9]+]]
; HIDDEN: call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
; PACKET: call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
; OTHER:  call i32 @llvm.r600.read.local.size.x()
define amdgpu_kernel void @launched(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 16, i1 false)
  %same = load i32, ptr addrspace(1) %in
  %i = and i32 %same, 3
  %a.i = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %old = load i32, ptr addrspace(5) %a.i
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(5) %a.i
  %x = load i32, ptr addrspace(5) %a.i
  %total = atomicrmw add ptr addrspace(1) %out, i32 %x monotonic
  ret void
}

define amdgpu_kernel void @required(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #1 !reqd_work_group_size !0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 16, i1 false)
  %same = load i32, ptr addrspace(1) %in
  %i = and i32 %same, 3
  %a.i = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 7, ptr addrspace(5) %a.i
  %x = load i32, ptr addrspace(5) %a
  %total = atomicrmw add ptr addrspace(1) %out, i32 %x monotonic
  ret void
}

; HIDDEN: attributes [[LAUNCHED]] = { "amdgpu-flat-work-group-size"="1,120" "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "target-cpu"
; PACKET: attributes [[LAUNCHED]] = { "amdgpu-flat-work-group-size"="1,120" "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr" "target-cpu"
; OTHER:  attributes [[LAUNCHED]] = { "amdgpu-flat-work-group-size"="1,120" "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr" "target-cpu"
attributes #0 = { "amdgpu-flat-work-group-size"="1,120" "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr"
                  "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "target-cpu"="gfx1030" }
attributes #1 = { "amdgpu-flat-work-group-size"="105,105" "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-queue-ptr"
                  "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "target-cpu"="gfx1030" }
!0 = !{i32 5, i32 3, i32 7}
