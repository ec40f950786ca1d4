; Stock LLVM makes an invalid cast for two pointers that are loaded at once, so it is not given them.
; RUN: %opt -mcpu=gfx942 -passes='default<O3>' -S %s -o %t.ll && %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [8 x ptr addrspace(1)], align 32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  %w = load <8 x ptr addrspace(1)>, ptr addrspace(1) %src, align 4
  store <8 x ptr addrspace(1)> %w, ptr addrspace(5) %a, align 32
  %i = and i32 %own, 3
  %s = lshr i32 %own, 4
  %j = and i32 %s, 3
  %q = getelementptr inbounds ptr addrspace(1), ptr addrspace(5) %a, i32 %j
  store ptr addrspace(1) zeroinitializer, ptr addrspace(5) %q
  %p = getelementptr inbounds <2 x ptr addrspace(1)>, ptr addrspace(5) %a, i32 %i
  %r = load <2 x ptr addrspace(1)>, ptr addrspace(5) %p, align 16
  store <2 x ptr addrspace(1)> %r, ptr addrspace(1) %dst, align 4
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
