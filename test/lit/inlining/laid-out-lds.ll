; A volatile object can move only to LDS. A dry run does not copy other kernels' variables, but
; still knows when they show that LDS is laid out, and that inlining would free nothing.
; RUN: %no_scratch %s | FileCheck %s --check-prefixes=CHECK,FIXED
; RUN: sed 's/, !absolute_symbol !0$//' %s | %no_scratch | FileCheck %s --check-prefixes=CHECK,FREE
target triple = "amdgcn-amd-amdhsa"

@other = addrspace(3) global i32 poison, !absolute_symbol !0

define void @set(ptr addrspace(5) %a, i32 %i) #0 {
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 1, ptr addrspace(5) %a.i
  ret void
}

; CHECK-LABEL: @k(
; FIXED:       call void @set(
; FREE:        store volatile i32 1, ptr addrspace(3)
define amdgpu_kernel void @k(i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @set(ptr addrspace(5) %a, i32 %i)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
!0 = !{i32 0, i32 1}
