; Once `pair` is promoted, `cell` lies at 0, and the step of -1 leaves the address space.
; RUN: %no_scratch %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64
; RUN: %no_scratch %s | FileCheck %s
; RUN: %no_scratch %skip=flat-carry %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.bare
; RUN: %if llvm-from-22 %{ not %emulator check %s %t.bare --shape 64 %}
; CHECK-NOT: %pair = alloca
; CHECK:     %cell = alloca
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) "target-cpu"="gfx1100" {
  %pair = alloca [2 x i32], addrspace(5)
  %cell = alloca [4 x i32], addrspace(5)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %word = load i32, ptr addrspace(1) %in
  store <2 x i32> <i32 -1, i32 0>, ptr addrspace(5) %pair, align 4
  store <4 x i32> <i32 10, i32 11, i32 12, i32 13>, ptr addrspace(5) %cell, align 4
  call void asm sideeffect "", "v"(ptr addrspace(5) %cell)
  %bit = and i32 %word, 1
  %entry = getelementptr i32, ptr addrspace(5) %pair, i32 %bit
  %back = load i32, ptr addrspace(5) %entry
  %below = getelementptr i32, ptr addrspace(5) %cell, i32 %back
  %flat = addrspacecast ptr addrspace(5) %below to ptr
  %inside = getelementptr i8, ptr %flat, i64 8
  %other = addrspacecast ptr addrspace(1) %in to ptr
  %is_first = icmp eq i32 %x, 0
  %either = select i1 %is_first, ptr %other, ptr %inside
  %value = load i32, ptr %either
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %value, ptr addrspace(1) %to
  ret void
}
