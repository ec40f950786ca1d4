; Under no-scratch alone, the callees that an array is passed down through are inlined. A call
; that holds nothing back stays.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' --implicit-check-not='call void @' < %t.no-scratch.ll
; RUN: opt -S %s -o %t.input && diff %t.input %t.speed.ll && diff %t.input %t.vector.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @k(
; CHECK:       call i32 @unrelated(
; CHECK-LABEL: define void @mark(
; CHECK:       call void @put(
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = call i32 @unrelated(i32 %own)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  call void @mark(ptr %flat, i32 %i)
  call void @mark(ptr %flat, i32 2)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define void @mark(ptr %words, i32 %i) #0 {
  %slot = getelementptr i32, ptr %words, i32 %i
  call void @put(ptr %slot, i32 %i)
  ret void
}

define void @put(ptr %slot, i32 %x) #0 {
  %old = load i32, ptr %slot
  %new = add i32 %old, %x
  store i32 %new, ptr %slot
  ret void
}

define i32 @unrelated(i32 %x) #0 {
  %low = and i32 %x, 7
  ret i32 %low
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
