; A constant offset, alone or after a variable index, folds into the LDS instruction. A row of 64
; lanes has 256 bytes. The accesses are volatile only so that none is merged or forwarded.
; RUN: %to_lds %s | llc -mcpu=gfx942 | FileCheck %s
; RUN: %to_lds %s | llc -mcpu=gfx1100 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: ds_{{write|store}}_b32 [[OWN:v[0-9]+]], v{{[0-9]+}} offset:256{{$}}
; CHECK: ds_{{write|store}}_b32 [[OWN]], v{{[0-9]+}} offset:1792{{$}}
; CHECK: ds_{{write|store}}_b32 [[ROW:v[0-9]+]], v{{[0-9]+}}{{$}}
; CHECK: ds_{{write|store}}_b32 [[ROW]], v{{[0-9]+}} offset:768{{$}}
; CHECK: ds_{{write|store}}_b8 [[ROW]], v{{[0-9]+}} offset:258{{$}}
; CHECK: ScratchSize: 0
define amdgpu_kernel void @k(i32 %i) "amdgpu-flat-work-group-size"="64,64" !reqd_work_group_size !0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %a.1 = getelementptr inbounds i32, ptr addrspace(5) %a, i32 1
  %a.7 = getelementptr inbounds i32, ptr addrspace(5) %a, i32 7
  %a.i = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %later = getelementptr inbounds i32, ptr addrspace(5) %a.i, i32 3
  %byte = getelementptr inbounds i8, ptr addrspace(5) %a.i, i32 6
  store volatile i32 1, ptr addrspace(5) %a.1
  store volatile i32 2, ptr addrspace(5) %a.7
  store volatile i32 3, ptr addrspace(5) %a.i
  store volatile i32 4, ptr addrspace(5) %later
  store volatile i8 5, ptr addrspace(5) %byte
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
