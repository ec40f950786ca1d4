; The attribute wins over the pass parameter, and that over the option. Only no-scratch moves these.
; DEFINE: %{check} = FileCheck %s --implicit-check-not='= alloca' --check-prefixes
; RUN: %opt -S %s -passes=wavelift-promote-alloca | %{check}=CHECK,SPEED
; RUN: %opt -S %s -passes=wavelift-promote-alloca -wavelift-goal=no-scratch | %{check}=CHECK
; RUN: %opt -S %s -passes='wavelift-promote-alloca<goal=no-scratch>' -wavelift-goal=speed | %{check}=CHECK
; RUN: %opt -S %s -passes='wavelift-promote-alloca<goal=speed>' -wavelift-goal=no-scratch | %{check}=CHECK,SPEED
; RUN: %opt -S %s -passes='default<O2>' | %{check}=CHECK,SPEED
; RUN: %opt -S %s -passes='default<O2>' -wavelift-goal=no-scratch | %{check}=CHECK
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: void @plain(
; SPEED:       = alloca
define amdgpu_kernel void @plain(i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 1, ptr addrspace(5) %a.i
  ret void
}

; CHECK-LABEL: void @speed(
; CHECK:       = alloca
define amdgpu_kernel void @speed(i32 %i) "wavelift-goal"="speed" #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 1, ptr addrspace(5) %a.i
  ret void
}

; CHECK-LABEL: void @no_scratch(
; CHECK:       store volatile i32 1, ptr addrspace(3)
define amdgpu_kernel void @no_scratch(i32 %i) "wavelift-goal"="no-scratch" #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store volatile i32 1, ptr addrspace(5) %a.i
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
