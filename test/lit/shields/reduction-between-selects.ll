; A scalar select that follows a reduction still sees the condition from before it.
; RUN: %to_registers %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64
; RUN: %to_registers %skip=reduction-scc %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.bare
; RUN: not %emulator check %s %t.bare --shape 64
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "target-cpu"="gfx1100" {
  %a = alloca [2 x i32], addrspace(5)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %word = load i32, ptr addrspace(1) %in
  %bit = and i32 %word, 1
  %is_set = icmp eq i32 %bit, 1
  %first = select i1 %is_set, i32 29, i32 0
  %second = select i1 %is_set, i32 0, i32 41
  %a.1 = getelementptr i32, ptr addrspace(5) %a, i32 1
  store i32 %first, ptr addrspace(5) %a
  store i32 %second, ptr addrspace(5) %a.1
  %parity = and i32 %x, 1
  %a.x = getelementptr i32, ptr addrspace(5) %a, i32 %parity
  %own = load i32, ptr addrspace(5) %a.x
  %most = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %own, i32 1)
  %lane = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  %later = select i1 %is_set, i32 %first, i32 0
  %is_high = icmp ugt i32 %lane, 255
  %chosen = select i1 %is_high, i32 %second, i32 %later
  %to = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %x
  %to.8 = getelementptr i32, ptr addrspace(1) %to, i32 8
  store i32 %chosen, ptr addrspace(1) %to.8
  store i32 %most, ptr addrspace(1) %to
  ret void
}
