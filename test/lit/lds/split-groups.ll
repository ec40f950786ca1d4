; From LLVM 23, threadgroup split mode is an attribute. Nothing may allocate LDS in it.
; REQUIRES: llvm-from-23
; RUN: %to_lds %s | llc | FileCheck %s -DSPLIT=1 --check-prefixes=CHECK,NONE
; RUN: sed 's/"amdgpu-tg-split"//' %s | %to_lds | llc | FileCheck %s -DSPLIT=0 --check-prefixes=CHECK,SOME
; NONE: .amdhsa_group_segment_fixed_size 0
; SOME: .amdhsa_group_segment_fixed_size {{[1-9]}}
; CHECK: .amdhsa_tg_split [[SPLIT]]
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %j) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %a.i = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  store i32 7, ptr addrspace(5) %a.i
  %a.j = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %j
  %x = load i32, ptr addrspace(5) %a.j
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-tg-split" "target-cpu"="gfx942" }
