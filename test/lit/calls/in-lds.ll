; A kernel passes on the address of the rows that hold an object too large for a call's registers.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.no-scratch.ll
; RUN: %no_scratch -pass-remarks=wavelift %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: opt -passes=globaldce %t.no-scratch.ll | llc -mcpu=gfx942 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64 --seeds 2
target triple = "amdgcn-amd-amdhsa"

; CHECK: @k.wavelift.shared = internal unnamed_addr addrspace(3) global [2560 x i32]
define void @bump(ptr addrspace(5) %p, i32 %key) #1 {
  %i = and i32 %key, 31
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

; REMARK: 'a' (160 bytes) in kernel 'k' moves to LDS: a copy of 'twice' can reach it there
; CHECK:       define internal void @bump.wavelift(i32 %0, ptr addrspace(3) %1)
; CHECK:       getelementptr [256 x i8], ptr addrspace(3) %1
; CHECK:       define internal void @twice.wavelift(i32 %0, ptr addrspace(3) %1)
; CHECK-LABEL: @k(
; CHECK:       call void @twice.wavelift(i32 %lane, ptr addrspace(3)
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [40 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 160, i1 false)
  call void @twice(ptr addrspace(5) %a, i32 %lane)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 64, i1 false)
  ret void
}

; Either of two allocas may be passed, and the alignment of the second leaves a gap before it.
; CHECK-LABEL: @either(
; CHECK:       call void @bump.wavelift
define amdgpu_kernel void @either(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %b = alloca [16 x i32], align 64, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %odd = trunc i32 %lane to i1
  %p = select i1 %odd, ptr addrspace(5) %a, ptr addrspace(5) %b
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %in, i32 8, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %b, ptr addrspace(1) align 4 %in, i32 64, i1 false)
  call void @bump(ptr addrspace(5) %p, i32 1)
  %i = load i32, ptr addrspace(5) %a
  %bit = and i32 %i, 1
  %unbounded = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %bit)
  %p.i = getelementptr inbounds i32, ptr addrspace(5) %p, i32 %unbounded
  %x = load i32, ptr addrspace(5) %p.i
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
attributes #1 = { noinline nounwind "target-cpu"="gfx942" }
