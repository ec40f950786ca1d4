; A fold must not put a convergent call without a token among calls that have one.
; Older versions have no wave.shuffle.
; REQUIRES: llvm-from-22
; RUN: %fold %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK:     @k(
; CHECK-NOT: readlane
; CHECK:     store volatile i32 %x,
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) convergent #0 {
  %token = call token @llvm.experimental.convergence.entry()
  %read = call i32 @llvm.amdgcn.readlane(i32 %x, i32 0) [ "convergencectrl"(token %token) ]
  store volatile i32 %read, ptr addrspace(1) %out
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %sum = call i32 @llvm.amdgcn.wave.reduce.add(i32 %x, i32 0) [ "convergencectrl"(token %token) ]
  %moved = call i32 @llvm.amdgcn.wave.shuffle(i32 %lane, i32 %x) [ "convergencectrl"(token %token) ]
  store volatile i32 %sum, ptr addrspace(1) %out
  store volatile i32 %moved, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
