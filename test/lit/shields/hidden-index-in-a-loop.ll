; The read sinks out of the loop. Its hidden index must not, as only a vector register holds it there.
; LLVM 23 has neither the fault nor the shield.
; UNSUPPORTED: llvm-from-23
; RUN: %opt -S -mcpu=gfx90a -passes=wavelift-shield %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llc -mcpu=gfx90a -filetype=obj %t.ll -o /dev/null
; CHECK: asm "", "=s,0"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, <9 x i32> %row) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop

loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %wave = lshr i32 %lane, 8
  %index = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %wave)
  %changed = insertelement <9 x i32> %row, i32 %lane, i32 1
  %read = extractelement <9 x i32> %changed, i32 %index
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, %lane
  br i1 %again, label %loop, label %done

done:
  store i32 %read, ptr addrspace(1) %out
  ret void
}
