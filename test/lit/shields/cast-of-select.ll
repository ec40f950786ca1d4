; The back end would fold the sum into the arms of the select, one of which is half of an address.
; RUN: %shield %s | llc -mcpu=gfx942 | FileCheck %s
; RUN: %shield %skip=address-halves %s -o %t.bare.ll && %fails llc -mcpu=gfx942 %t.bare.ll -o /dev/null
; CHECK: table@
; CHECK: v_add_f32
target triple = "amdgcn-amd-amdhsa"

@table = addrspace(1) global [4 x i32] zeroinitializer

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %is_low) {
  %half = select i1 %is_low, i32 ptrtoint (ptr addrspace(1) @table to i32), i32 7
  %float = uitofp i32 %half to float
  %sum = fadd float %float, 3.0
  store float %sum, ptr addrspace(1) %out
  ret void
}
