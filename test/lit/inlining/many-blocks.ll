; The target's cap on blocks is a matter of cost, so it does not keep an object in scratch.
; A callee that needs a feature which the kernel lacks stays a call.
; RUN: %no_scratch -amdgpu-inline-max-bb=1 %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @over_the_cap(
; CHECK-NOT:   alloca
; CHECK:       ret void
define amdgpu_kernel void @over_the_cap(ptr addrspace(1) %out, i1 %wanted) #0 {
  %a = alloca i32, addrspace(5)
  store i32 0, ptr addrspace(5) %a
  call void @branches(ptr addrspace(5) %a, i1 %wanted)
  %value = load i32, ptr addrspace(5) %a
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @other_features(
; CHECK:       call void @for_gfx942(
define amdgpu_kernel void @other_features(ptr addrspace(1) %out) #0 {
  %a = alloca i32, addrspace(5)
  call void @for_gfx942(ptr addrspace(5) %a)
  %value = load i32, ptr addrspace(5) %a
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define void @branches(ptr addrspace(5) %target, i1 %wanted) #0 {
  br i1 %wanted, label %write, label %done
write:
  store i32 7, ptr addrspace(5) %target
  br label %done
done:
  ret void
}

define void @for_gfx942(ptr addrspace(5) %target) "target-cpu"="gfx942" {
  store i32 7, ptr addrspace(5) %target
  ret void
}

attributes #0 = { "target-cpu"="gfx90a" }
