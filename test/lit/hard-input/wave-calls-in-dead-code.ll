; In dead code a wave call may be its own operand; folding it to that operand must not loop.
; RUN: %opt -S -passes=wavelift-uniform-intrinsic-combine %s | FileCheck %s
; CHECK:      entry:
; CHECK-NEXT: store i32 %x, ptr addrspace(1) %out
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) #0 {
entry:
  %live = call i32 @llvm.amdgcn.readlane(i32 %x, i32 0)
  store i32 %live, ptr addrspace(1) %out
  ret void
dead:
  %self = call i32 @llvm.amdgcn.readlane(i32 %self, i32 0)
  %ping = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %pong, i32 0)
  %pong = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %ping, i32 0)
  %votes = call i64 @llvm.amdgcn.ballot(i1 %any)
  %any = icmp ne i64 %votes, 0
  store i32 %self, ptr addrspace(1) %out
  store i32 %pong, ptr addrspace(1) %out
  store i1 %any, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
