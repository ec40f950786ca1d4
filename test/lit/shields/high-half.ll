; A lane's own high half is joined to a uniform dword.
; RUN: %shield %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 32
; RUN: %if llvm-23 %{ %shield %skip=high-half %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.bare && not %emulator check %s %t.bare --shape 32 %}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "target-cpu"="gfx1100" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %same = load i32, ptr addrspace(1) %in
  %own = load i16, ptr addrspace(1) %from
  %low = and i32 %same, 65535
  %sum = add i16 %own, 3
  %wide = zext i16 %sum to i32
  %high = shl i32 %wide, 16
  %both = or i32 %low, %high
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %both, ptr addrspace(1) %to
  ret void
}
