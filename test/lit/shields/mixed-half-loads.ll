; One half of a register is not loaded from LDS while the other comes from global memory.
; RUN: %shield %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 32
; RUN: %if llvm-23 %{ %shield %skip=mixed-half-loads %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.bare && not %emulator check %s %t.bare --shape 32 %}
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [32 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "target-cpu"="gfx1100" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
  store volatile i32 %lane, ptr addrspace(3) %slot
  %far = load i16, ptr addrspace(1) %from
  %near = load volatile i16, ptr addrspace(3) %slot
  %sum = add i16 %far, %near
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i16 %sum, ptr addrspace(1) %to
  ret void
}
