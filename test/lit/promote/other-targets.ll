; The same function is promoted for AMDGCN alone.
; RUN: %no_scratch -mtriple=amdgcn-amd-amdhsa %s | FileCheck %s --check-prefix=AMDGCN
; RUN: %no_scratch -mtriple=r600-- %s | FileCheck %s
; RUN: %no_scratch -mtriple=nvptx64-nvidia-cuda %s | FileCheck %s
; RUN: %no_scratch -mtriple=x86_64-linux-gnu %s | FileCheck %s
; RUN: %no_scratch %s | FileCheck %s

; AMDGCN:      define i32 @f
; AMDGCN-NEXT: ret i32 %x
; CHECK:       %a = alloca
; CHECK:       ret i32 %y
define i32 @f(i32 %x) {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %y = load i32, ptr addrspace(5) %a
  ret i32 %y
}
