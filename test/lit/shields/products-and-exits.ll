; What the shields for products and loop exits leave alone, and where a copy goes.
; LLVM 23 has neither the fault nor the shield.
; UNSUPPORTED: llvm-from-23
; RUN: %opt -S -mcpu=gfx942 -passes='wavelift-promote-alloca<goal=no-scratch>' %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=' asm ' < %t.ll
; RUN: llc -mcpu=gfx942 %t.ll -o /dev/null
target triple = "amdgcn-amd-amdhsa"

declare void @work()
declare i32 @personality(...)

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) personality ptr @personality {
entry:
  %array = alloca [2 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  store <2 x i32> <i32 3, i32 4>, ptr addrspace(5) %array
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %n
  %word = load i32, ptr addrspace(5) %slot
  %id = zext i32 %lane to i64
  %offset = mul i64 %id, 1000
  %own = getelementptr i8, ptr addrspace(1) %out, i64 %offset
  %words = load <2 x i32>, ptr addrspace(1) %own
  %wide = zext <2 x i32> %words to <2 x i64>
  %whole = mul <2 x i64> %wide, <i64 7, i64 9>
; CHECK-COUNT-2: call i32 asm "", "=v,0"
; CHECK:         %narrow = mul
  %low = and <2 x i64> %wide, <i64 16777215, i64 16777215>
  %narrow = mul <2 x i64> %low, <i64 7, i64 9>
  %sum = add <2 x i64> %whole, %narrow
  store volatile <2 x i64> %sum, ptr addrspace(1) %own
  store volatile i32 %word, ptr addrspace(1) %own
  br label %loop

loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %pad ]
  invoke void @work() to label %done unwind label %pad

; CHECK: landingpad
; CHECK: [[COPY:%.*]] = call i32 asm "", "=v,0"(i32 %last)
; CHECK: store i32 [[COPY]]
pad:
  %last = phi i32 [ %n, %loop ]
  %thrown = landingpad { ptr, i32 } cleanup
  store i32 %last, ptr addrspace(1) %out
  %next = add i32 %trip, 1
  %again = icmp ult i32 %trip, %lane
  br i1 %again, label %loop, label %exit

exit:
  store i32 %last, ptr addrspace(1) %own
; Only the scalar unit and a comparison use the counter in the loop.
  store volatile i32 %next, ptr addrspace(1) %own
  br label %done

done:
  ret void
}
