; Each lane gets its own element of a vector that all of them load from one address.
; RUN: %shield %s | llc -mcpu=gfx942 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64 --seeds 2
; RUN: %if llvm-19 %{ %shield %skip=loaded-vector %s | llc -mcpu=gfx942 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.bare && not %emulator check %s %t.bare --shape 64 %}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in) "target-cpu"="gfx942" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %index = and i32 %lane, 3
  %row = load <4 x i32>, ptr addrspace(1) %in, align 16
  %element = extractelement <4 x i32> %row, i32 %index
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %element, ptr addrspace(1) %to
  ret void
}
