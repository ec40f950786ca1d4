; A few instructions must not become very many.
; RUN: %left_alone
; RUN: %no_scratch -pass-remarks-missed=wavelift %s 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK: 'one_value' stays in scratch: one load or store is over the limit of 2048 bytes
define amdgpu_kernel void @one_value(ptr addrspace(1) %out) #0 {
  %a = alloca [16000 x i8], align 4, addrspace(5)
  call void @llvm.memset(ptr addrspace(5) %a, i8 1, i32 16000, i1 false)
  %all = load [16000 x i8], ptr addrspace(5) %a
  store [16000 x i8] %all, ptr addrspace(1) %out
  ret void
}

; CHECK: 'long_copies' stays in scratch: unrolling the long copies from it would add too much code
define amdgpu_kernel void @long_copies(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(1) %r, ptr addrspace(1) %s) #0 {
  %a = alloca [16000 x i8], align 4, addrspace(5)
  call void @llvm.memset(ptr addrspace(5) %a, i8 1, i32 16000, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(5) %a, i32 16000, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %q, ptr addrspace(5) %a, i32 16000, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %r, ptr addrspace(5) %a, i32 16000, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %s, ptr addrspace(5) %a, i32 16000, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
