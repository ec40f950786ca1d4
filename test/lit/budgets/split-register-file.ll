; At 8 waves a lane has 64 registers, and half may be AGPRs. A vector of 32 could not be allocated.
; RUN: %opt -passes='wavelift-promote-alloca<goal=speed>' %s | llc -mcpu=gfx942 | FileCheck %s
; CHECK: ; ScratchSize: 0
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %j) "target-cpu"="gfx942" "amdgpu-waves-per-eu"="8" "amdgpu-flat-work-group-size"="64,64" {
  %a = alloca [32 x i32], addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %out, i32 128, i1 false)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %p
  %q = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %j
  %v = load i32, ptr addrspace(5) %q
  %o = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %v, ptr addrspace(1) %o
  ret void
}
