; LLVM crashes in copying a `blockaddress` without its function, so no trial copy is made.
; RUN: %no_scratch -wavelift-trial-codegen %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

@label = addrspace(1) global ptr blockaddress(@other, %target)

define void @other() #0 {
  br label %target
target:
  ret void
}

define void @fill(ptr addrspace(5) %p) #0 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

; CHECK:     @k(
; CHECK:     %passed = alloca
; CHECK-NOT: alloca
define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
  %passed = alloca i32, align 4, addrspace(5)
  %a = alloca [64 x i32], align 4, addrspace(5)
  call void @fill(ptr addrspace(5) %passed)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %out, i32 256, i1 false)
  %i = load i32, ptr addrspace(1) @label
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
