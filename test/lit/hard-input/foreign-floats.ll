; The floats of other processors have no layout here, alone or in a vector.
; RUN: %left_alone
; RUN: %no_scratch -pass-remarks-missed=wavelift %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: 'alone' {{.*}} stays in scratch: it is accessed as a type with no fixed layout on AMDGPU
define amdgpu_kernel void @scalar(ptr addrspace(1) %out, i32 %i, x86_fp80 %x) #0 {
  %alone = alloca [16 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %alone, i32 %i
  store x86_fp80 %x, ptr addrspace(5) %slot, align 4
  %word = load i32, ptr addrspace(5) %alone
  store i32 %word, ptr addrspace(1) %out
  ret void
}

; CHECK: 'lanes' {{.*}} stays in scratch: it is accessed as a type with no fixed layout on AMDGPU
define amdgpu_kernel void @vector(ptr addrspace(1) %out, i32 %i, <2 x ppc_fp128> %x) #0 {
  %lanes = alloca [16 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %lanes, i32 %i
  store <2 x ppc_fp128> %x, ptr addrspace(5) %slot, align 4
  %word = load i32, ptr addrspace(5) %lanes
  store i32 %word, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
