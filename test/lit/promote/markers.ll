; Lifetime and invariant markers and assumptions neither block promotion nor outlive it.
; RUN: %promoted_right
; RUN: not grep -E 'call.*llvm.(lifetime|invariant)' %t.lds.ll %t.vector.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start(i64 16, ptr addrspace(5) %a)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %a.round = getelementptr i32, ptr addrspace(5) %a, i32 %round
  store i32 %lane, ptr addrspace(5) %a.round
  %token = call ptr @llvm.invariant.start(i64 16, ptr addrspace(5) %a)
  %i = and i32 %own, 3
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %within = icmp uge ptr addrspace(5) %a.i, %a
  call void @llvm.assume(i1 %within)
  %x = load i32, ptr addrspace(5) %a.i
  call void @llvm.invariant.end(ptr %token, i64 16, ptr addrspace(5) %a)
  call void @llvm.lifetime.end(i64 16, ptr addrspace(5) %a)
  %dst.round = getelementptr i32, ptr addrspace(1) %dst, i32 %round
  store i32 %x, ptr addrspace(1) %dst.round
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
