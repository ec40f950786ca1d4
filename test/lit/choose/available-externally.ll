; Before an LTO link, a C99 inline function is available_externally. The back end crashes on such a body.
; RUN: %opt -passes='wavelift-promote-alloca<defer>' -pass-remarks-analysis=wavelift -S %s 2>&1 | FileCheck %s
; RUN: %opt -passes='wavelift-promote-alloca<defer>' -wavelift-trial-codegen -pass-remarks-analysis=wavelift \
; RUN:   -wavelift-goal=no-scratch -S %s 2>&1 | FileCheck %s
; CHECK: a plan for 'k' {{.*}}; compiled, it is modelled at
; CHECK: define available_externally i32 @mix(
target triple = "amdgcn-amd-amdhsa"

define available_externally i32 @mix(i32 %x) noinline #0 {
  %square = mul i32 %x, %x
  ret i32 %square
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) #0 {
entry:
  %slots = alloca { [40 x i32] }, align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %seed = call i32 @mix(i32 %lane)
  br label %loop

loop:
  %key = phi i32 [ %seed, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr addrspace(5) %slots, i32 %key
  %next = load i32, ptr addrspace(5) %slot
  store i32 %lane, ptr addrspace(5) %slot
  %found = icmp eq i32 %next, %n
  br i1 %found, label %done, label %loop

done:
  store i32 %key, ptr addrspace(1) %out
  ret void
}

attributes #0 = { norecurse "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
