; Stock LLVM would give each lane 20 bytes of LDS, which keep an alignment of 4 and no more.
; The atomic operation keeps the object from any plan of ours.
; RUN: %opt -S -passes='wavelift-claim,wavelift-promote-alloca<defer>,wavelift-release<defer>' \
; RUN:   -pass-remarks=wavelift %s -o %t.ll 2>&1 | FileCheck %s
; RUN: opt -S -passes=amdgpu-promote-alloca %t.ll -o %t.late.ll && %same_as %s %t.late.ll
; RUN: FileCheck %s --check-prefix=LDS < %t.late.ll
; The compile before a ThinLTO link makes no choice, and still repairs it.
; RUN: %opt -S -passes='wavelift-claim,wavelift-release<defer>' -pass-remarks=wavelift %s -o %t.ll 2>&1 | FileCheck %s
; CHECK: (20 bytes) in kernel 'k' is used with less alignment for LLVM's own pass
; LDS:   addrspace(3) global [64 x <{ [4 x i32], i32 }>]
; LDS:   store <4 x i32> %row, ptr addrspace(3) {{.*}}, align 4
; LDS:   load <4 x i32>, ptr addrspace(3) {{.*}}, align 4
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca <{ [4 x i32], i32 }>, align 16, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %lane
  %row = load <4 x i32>, ptr addrspace(1) %own, align 4
  store <4 x i32> %row, ptr addrspace(5) %a, align 16
  %index = and i32 %lane, 3
  %word = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %index
  %old = atomicrmw add ptr addrspace(5) %word, i32 7 monotonic
  %new = load <4 x i32>, ptr addrspace(5) %a, align 16
  %to = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> %new, ptr addrspace(1) %to, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
