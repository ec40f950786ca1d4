; No shield could follow the late pass, and its vector would have an index of one bit. So the early pass
; makes that vector, and the shield comes after.
; UNSUPPORTED: llvm-from-23
; RUN: %opt -S -passes='wavelift-claim,wavelift-promote-alloca<defer>,wavelift-release<defer>' \
; RUN:   -disable-promote-alloca-to-lds -pass-remarks=wavelift %s -o %t.ll 2>&1 | FileCheck %s
; RUN: llc -mcpu=gfx942 -filetype=obj %t.ll -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64 --seeds 8
; CHECK: moves to registers: LLVM's own pass makes it a vector
; CHECK: shield one-bit-index
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "target-cpu"="gfx942" {
  %a = alloca [2 x i32], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr <2 x i32>, ptr addrspace(1) %in, i32 %lane
  %pair = load <2 x i32>, ptr addrspace(1) %own, align 4
  store <2 x i32> %pair, ptr addrspace(5) %a
  %word = load i32, ptr addrspace(1) %in
  %bit = and i32 %word, 1
  %slot = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %bit
  store i32 7, ptr addrspace(5) %slot
  %new = load <2 x i32>, ptr addrspace(5) %a
  %to = getelementptr <2 x i32>, ptr addrspace(1) %out, i32 %lane
  store <2 x i32> %new, ptr addrspace(1) %to, align 4
  ret void
}
