; A kernel that the code generator rejects keeps the predicted plan, and its error is not shown early.
; RUN: not llc %s -o /dev/null
; RUN: %to_registers -wavelift-trial-codegen %s -o %t.ll 2>&1 | count 0
; RUN: %to_registers %s | diff - %t.ll
; RUN: not grep '= alloca' %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %i) "target-cpu"="gfx90a" {
  %a = alloca [40 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %data, i32 160, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  call void asm sideeffect "", "{no_such_register}"(i32 %x)
  ret void
}
