; The dwords that a callee may touch travel in registers, to a variant. The callee stays as it is.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.no-scratch.ll
; RUN: %no_scratch -pass-remarks=wavelift %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
target triple = "amdgcn-amd-amdhsa"

; CHECK: define void @bump(ptr addrspace(5) %p, i32 %key)
define void @bump(ptr addrspace(5) %p, i32 %key) #1 {
  %i = and i32 %key, 3
  %p.i = getelementptr inbounds i32, ptr addrspace(5) %p, i32 %i
  %old = load i32, ptr addrspace(5) %p.i
  %new = add i32 %old, %key
  store i32 %new, ptr addrspace(5) %p.i
  ret void
}

define internal void @twice(ptr addrspace(5) %p, i32 %key) #1 {
  call void @bump(ptr addrspace(5) %p, i32 %key)
  %next = getelementptr inbounds i32, ptr addrspace(5) %p, i32 1
  call void @bump(ptr addrspace(5) %next, i32 %key)
  ret void
}

; Two calls of one form share a variant, which takes four of the 40 dwords.
; REMARK: 'a' (160 bytes) in kernel 'part' is passed in registers to a copy of 'bump'
; CHECK:         define internal { i32, i32, i32, i32 } @bump.wavelift(i32 %0, i32 %1, i32 %2, i32 %3, i32 %4)
; CHECK-LABEL:   @part(
; CHECK-COUNT-2: call { i32, i32, i32, i32 } @bump.wavelift(
define amdgpu_kernel void @part(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [40 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 160, i1 false)
  %field = getelementptr inbounds i32, ptr addrspace(5) %a, i32 5
  call void @bump(ptr addrspace(5) %field, i32 %lane)
  call void @bump(ptr addrspace(5) %field, i32 1)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 64, i1 false)
  ret void
}

; CHECK:       define internal {{.*}} @twice.wavelift(
; CHECK:       call {{.*}} @bump.wavelift.{{[0-9]+}}(
; CHECK-LABEL: @nested(
; CHECK:       call {{.*}} @twice.wavelift(
define amdgpu_kernel void @nested(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %i = urem i32 %lane, 3
  %from = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  call void @twice(ptr addrspace(5) %from, i32 %lane)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  ret void
}

define internal void @spoil(ptr addrspace(5) %p) #1 {
  store i8 poison, ptr addrspace(5) %p
  ret void
}

; One poison byte must not spoil the rest of its dword on the way.
; CHECK-LABEL: @poison_byte(
; CHECK:       call {{.*}} @spoil.wavelift(
define amdgpu_kernel void @poison_byte(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  call void @spoil(ptr addrspace(5) %a)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
attributes #1 = { noinline nounwind "target-cpu"="gfx942" }
