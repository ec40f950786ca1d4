; A volatile store happens even if it is constant and nothing reads it.
; RUN: %every_mode
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.no-scratch.ll
; CHECK-COUNT-2: store volatile i32 7, ptr addrspace(3)
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store volatile i32 7, ptr addrspace(5) %a
  store volatile i32 7, ptr addrspace(5) %a
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
