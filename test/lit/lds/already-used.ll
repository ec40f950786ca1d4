; The array needs 16 KB of the 64. What the kernel and its callees use counts, and so does padding.
; RUN: %to_lds %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.ll
; RUN: llc %t.ll -o - | FileCheck %s --check-prefix=ASM
target triple = "amdgcn-amd-amdhsa"

@fits = addrspace(3) global [49152 x i8] poison, align 16
@over = addrspace(3) global [49153 x i8] poison, align 16
@of.callee = addrspace(3) global [49153 x i8] poison, align 16
@first = addrspace(3) global [32769 x i8] poison, align 16384
@second = addrspace(3) global i8 poison, align 16384

; CHECK-LABEL: @exact_fit(
; ASM-LABEL:   exact_fit:
; ASM:         LDSByteSize: 65536 bytes
define amdgpu_kernel void @exact_fit(ptr addrspace(1) %data, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store volatile i8 0, ptr addrspace(3) @fits
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %data, i32 16, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: @one_byte_over(
; CHECK:       %a = alloca
define amdgpu_kernel void @one_byte_over(ptr addrspace(1) %data, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store volatile i8 0, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @over, i32 5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %data, i32 16, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: @over_by_padding(
; CHECK:       %a = alloca
define amdgpu_kernel void @over_by_padding(ptr addrspace(1) %data, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store volatile i8 0, ptr addrspace(3) @first
  store volatile i8 0, ptr addrspace(3) @second
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %data, i32 16, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: @over_in_a_callee(
; CHECK:       %a = alloca
define amdgpu_kernel void @over_in_a_callee(ptr addrspace(1) %data, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @outer()
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %data, i32 16, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %data
  ret void
}

define internal void @outer() #0 {
  call void @inner()
  ret void
}

define internal void @inner() #0 {
  store volatile i8 0, ptr addrspace(3) @of.callee
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,1024" "target-cpu"="gfx90a" }
