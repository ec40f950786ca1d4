; What stays in scratch is packed into a smaller alloca, and its wide accesses stay wide.
; RUN: %opt -S -passes=wavelift-promote-alloca-to-vector -amdgpu-promote-alloca-to-vector-limit=8 %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @behind_a_field(
; CHECK:       %a = alloca [32 x i8]
; CHECK:       call void @llvm.lifetime.start.p5({{(i64 32, )?}}ptr addrspace(5) %a)
; CHECK:       store <2 x i32>
define amdgpu_kernel void @behind_a_field(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca { [2 x i32], [8 x i32] }, align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.lifetime.start(i64 40, ptr addrspace(5) %a)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 40, i1 false)
  %log = getelementptr inbounds i8, ptr addrspace(5) %a, i32 8
  %byte = urem i32 %lane, 24
  %p = getelementptr inbounds i8, ptr addrspace(5) %log, i32 %byte
  store <2 x i32> <i32 123456789, i32 987654321>, ptr addrspace(5) %p, align 1
  %which = and i32 %lane, 4
  %q = getelementptr inbounds i8, ptr addrspace(5) %a, i32 %which
  store i32 %lane, ptr addrspace(5) %q
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 40, i1 false)
  ret void
}

; Nothing reads the middle column.
; CHECK-LABEL: @without_a_column(
; CHECK:       %a = alloca [40 x i8]
define amdgpu_kernel void @without_a_column(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [5 x [3 x i32]], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 60, i1 false)
  %i = urem i32 %lane, 5
  %p = getelementptr inbounds [3 x i32], ptr addrspace(5) %a, i32 %i
  store [3 x i32] [i32 1, i32 2, i32 3], ptr addrspace(5) %p
  %half = lshr i32 %lane, 1
  %j = urem i32 %half, 5
  %first = getelementptr inbounds [3 x i32], ptr addrspace(5) %a, i32 %j
  %last = getelementptr inbounds i8, ptr addrspace(5) %first, i32 8
  %x = load i32, ptr addrspace(5) %first
  %y = load i32, ptr addrspace(5) %last
  %difference = sub i32 %x, %y
  store i32 %difference, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
