; Callees whose frames are a kernel's only scratch are inlined. One without a frame stays a call.
; DEFINE: %{late} = %opt -S -passes='wavelift-promote-alloca<defer>' -pass-remarks=wavelift -pass-remarks-missed=wavelift
; RUN: %{late} -wavelift-goal=no-scratch %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark
; RUN: FileCheck %s < %t.ll
; RUN: %same_as %s %t.ll
; RUN: opt -passes=globaldce %t.ll | llc -mcpu=gfx942 -o %t.s && FileCheck %s --check-prefix=CODE < %t.s
; RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 %t.s -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64 --seeds 2
; The default goal inlines them too, as that gains clearly.
; RUN: %{late} %s -o - 2>/dev/null | diff - %t.ll
; REMARK: remark: {{.*}} kernel 'k' calls 'outer', which is inlined, as it would have a frame in scratch
; REMARK: remark: {{.*}} kernel 'k' calls 'saves', which is inlined, as it would have a frame in scratch
; CODE: .private_segment_fixed_size: 0{{$}}
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK-NOT:   call i32 @{{outer|saves}}
; CHECK:       call i32 @leaf(
; CHECK-NOT:   call i32 @{{outer|saves}}
; CHECK:       ret void
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %x = load i32, ptr addrspace(1) %source
  %once = call i32 @outer(i32 %x)
  %twice = call i32 @outer(i32 %once)
  store i32 %twice, ptr addrspace(1) %target
  ret void
}

define internal i32 @outer(i32 %x) #0 {
  %is_odd = trunc i32 %x to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %tripled = call i32 @leaf(i32 %x)
  %sum = add i32 %tripled, %x
  ret i32 %sum
even:
  %other = call i32 @saves(i32 %x)
  ret i32 %other
}

define internal i32 @leaf(i32 %x) #0 {
  %tripled = mul i32 %x, 3
  ret i32 %tripled
}

; It must hand back this register as it was.
define i32 @saves(i32 %x) #0 {
  call void asm sideeffect "", "~{s34}"()
  %half = lshr i32 %x, 1
  ret i32 %half
}

attributes #0 = { norecurse "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
