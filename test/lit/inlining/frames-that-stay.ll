; Kernels whose callees are not inlined for their frames are not changed at all.
; RUN: %opt -S -passes='wavelift-promote-alloca<defer>' -wavelift-goal=no-scratch -pass-remarks=wavelift \
; RUN:   -pass-remarks-missed=wavelift %s -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=remark
; RUN: opt -S %s | diff - %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @no_frame() #0 {
  call void @leaf()
  ret void
}

define amdgpu_kernel void @unknown_frame() #0 {
  call void @saves()
  call void @elsewhere()
  ret void
}

; CHECK: remark: {{.*}} kernel 'forbidden' keeps scratch for the frames of its callees: it calls 'saves', which must not be inlined; remove its 'noinline'
define amdgpu_kernel void @forbidden() #0 {
  call void @forbids()
  ret void
}

; CHECK: remark: {{.*}} kernel 'endless' keeps {{.*}}: it calls 'recurs', which is recursive; turn the recursion into a loop
define amdgpu_kernel void @endless() #0 {
  call void @recurs()
  ret void
}

; CHECK: remark: {{.*}} kernel 'unique' keeps {{.*}}: it calls 'calls_once', which cannot be inlined here
define amdgpu_kernel void @unique() #0 {
  call void @calls_once()
  call void @calls_once()
  ret void
}

define void @calls_once() #0 {
  call void @leaf() noduplicate
  call void @saves()
  call void @saves()
  ret void
}

; CHECK: remark: {{.*}} kernel 'uncontrolled' keeps {{.*}}: it calls 'has_token', which cannot be inlined here
define amdgpu_kernel void @uncontrolled() convergent #0 {
  call void @has_token()
  ret void
}

define void @has_token() convergent #0 {
  %token = call token @llvm.experimental.convergence.entry()
  call void @saves()
  call void @saves()
  ret void
}

; CHECK: remark: {{.*}} kernel 'too_long' keeps {{.*}}: inlining them would add too much code
define amdgpu_kernel void @too_long() #0 {
  call void @times_4096()
  ret void
}

; CHECK: remark: {{.*}} kernel 'own_scratch' is expected to spill
; CHECK: remark: {{.*}} kernel 'own_scratch' keeps {{.*}}: inlining them would not free it
; CHECK: remark: {{.*}} kernel 'own_scratch' has no launch bounds
define amdgpu_kernel void @own_scratch(ptr addrspace(1) %out) norecurse "target-cpu"="gfx942" {
  call void @saves()
  ; More than a group of 1,024 lanes has registers for.
  %long = load volatile <256 x i32>, ptr addrspace(1) %out
  store volatile <256 x i32> %long, ptr addrspace(1) %out
  ret void
}

declare void @elsewhere()

define void @leaf() #0 {
  ret void
}

define void @saves() #0 {
  call void asm sideeffect "", "~{s34}"()
  ret void
}

define void @forbids() #0 {
  call void @saves() noinline
  ret void
}

define void @recurs() "target-cpu"="gfx942" {
  call void @recurs()
  ret void
}

define void @times_4() #0 {
  call void @saves()
  call void @saves()
  call void @saves()
  call void @saves()
  ret void
}

define void @times_16() #0 {
  call void @times_4()
  call void @times_4()
  call void @times_4()
  call void @times_4()
  ret void
}

define void @times_64() #0 {
  call void @times_16()
  call void @times_16()
  call void @times_16()
  call void @times_16()
  ret void
}

define void @times_256() #0 {
  call void @times_64()
  call void @times_64()
  call void @times_64()
  call void @times_64()
  ret void
}

define void @times_1024() #0 {
  call void @times_256()
  call void @times_256()
  call void @times_256()
  call void @times_256()
  ret void
}

define void @times_4096() #0 {
  call void @times_1024()
  call void @times_1024()
  call void @times_1024()
  call void @times_1024()
  ret void
}

attributes #0 = { norecurse "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
