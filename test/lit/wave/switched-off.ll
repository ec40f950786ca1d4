; The stock flag and `optnone` switch the folds off, alone and in the default pipeline.
; RUN: %fold %s | FileCheck %s --check-prefixes=CHECK,ON
; RUN: %opt -S -passes='default<O2>' %s | FileCheck %s --check-prefixes=CHECK,ON
; LLVM has the flag from 22.
; RUN: %if llvm-from-22 %{ %fold %no-stock-combine %s | FileCheck %s --check-prefixes=CHECK,OFF %}
; RUN: %if llvm-from-22 %{ %opt -S -passes='default<O2>' %no-stock-combine %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OFF %}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @k(
; ON-NEXT:     store i32 %x,
; OFF-NEXT:    call i32 @llvm.amdgcn.wave.reduce.umax
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) #0 {
  %most = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %x, i32 0)
  store i32 %most, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @unoptimised(
; CHECK-NEXT:  call i32 @llvm.amdgcn.wave.reduce.umax
define amdgpu_kernel void @unoptimised(ptr addrspace(1) %out, i32 %x) noinline optnone #0 {
  %most = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %x, i32 0)
  store i32 %most, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
