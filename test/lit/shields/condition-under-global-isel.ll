; Under GlobalISel, each lane keeps the uniform condition of the way that it took.
; RUN: %shield -global-isel %s | llc -global-isel -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 32 --seeds 8
; RUN: %if llvm-22 %{ llc -global-isel -mcpu=gfx1100 -filetype=obj %s -o %t.o && ld.lld -shared %t.o -o %t.bare && not %emulator check %s %t.bare --shape 32 --seeds 8 %}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "target-cpu"="gfx1100" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %word = load i32, ptr addrspace(1) %in
  %is_odd = trunc i32 %word to i1
  %is_low = icmp ult i32 %lane, 9
  br i1 %is_low, label %low, label %join

low:
  store volatile i32 0, ptr addrspace(1) %to
  %is_even = xor i1 %is_odd, true
  br label %join

join:
  %flag = phi i1 [ %is_odd, %entry ], [ %is_even, %low ]
  %is_first = icmp eq i32 %lane, 0
  %both = select i1 %is_first, i1 %is_odd, i1 %flag
  %value = select i1 %both, i32 3, i32 5
  store i32 %value, ptr addrspace(1) %to
  ret void
}
