; Each lane adds its own row, though LLVM takes the row for uniform after the nest of loops.
; RUN: %shield %s | llc -mcpu=gfx942 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 64 --seeds 4
; RUN: %shield %skip=atomic-after-loop %s | llc -mcpu=gfx942 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.bare
; RUN: not %emulator check %s %t.bare --shape 64
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %base = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %base
  %word = load i32, ptr addrspace(1) %src
  %target = and i32 %word, 7
  %first = load i32, ptr addrspace(1) %in
  %low = and i32 %first, 1
  %width = add i32 %low, 2
  br label %rows
rows:
  %row = phi i32 [ 0, %entry ], [ %below, %row.done ]
  %start = mul i32 %row, %width
  br label %cells
cells:
  %column = phi i32 [ 0, %rows ], [ %right, %cell.done ]
  %cell = add i32 %start, %column
  %hit = icmp eq i32 %cell, %target
  br i1 %hit, label %report, label %cell.done
cell.done:
  %right = add i32 %column, 1
  %more = icmp ult i32 %right, %width
  br i1 %more, label %cells, label %row.done
row.done:
  %below = add i32 %row, 1
  br label %rows
report:
  %n = phi i32 [ 0, %cells ], [ %n.next, %report ]
  %value = add i32 %row, %n
  %old = atomicrmw add ptr addrspace(1) %out, i32 %value syncscope("agent") monotonic
  %n.next = add i32 %n, 1
  %again = icmp ult i32 %n.next, %width
  br i1 %again, label %report, label %done
done:
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
