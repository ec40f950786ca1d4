; Stock LLVM would move the object to LDS, and store that address as one in scratch.
; RUN: %opt -S -passes='wavelift-claim,wavelift-release<defer>' %s | llc | FileCheck %s
; CHECK: .group_segment_fixed_size: 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %slot) "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" {
  %a = alloca { i32, float }, addrspace(5)
  store i32 7, ptr addrspace(5) %a
  %old = atomicrmw xchg ptr addrspace(1) %slot, ptr addrspace(5) %a monotonic
  %value = load i32, ptr addrspace(5) %old
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
