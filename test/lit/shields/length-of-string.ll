; HIP's printf has a difference of addresses as a length. It meets no cast of a select, so it stays constant.
; RUN: opt -S %s -o %t.ll && %shield %s | diff %t.ll -
target triple = "amdgcn-amd-amdhsa"

@text = addrspace(4) constant [6 x i8] c"hello\00"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  br label %loop

loop:
  %left = phi i64 [ sub (i64 ptrtoint (ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i64 6) to i64), i64 ptrtoint (ptr addrspace(4) @text to i64)), %entry ], [ %rest, %loop ]
  store volatile i64 %left, ptr addrspace(1) %out
  %rest = sub i64 %left, 1
  %is_done = icmp eq i64 %rest, 0
  br i1 %is_done, label %done, label %loop

done:
  ret void
}
