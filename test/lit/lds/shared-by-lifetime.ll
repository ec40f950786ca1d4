; Arrays that are never live together share their LDS. One that a later trip reads does not.
; RUN: %to_lds %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK: @in_turn.wavelift.lds = {{.*}} [512 x i32]
define amdgpu_kernel void @in_turn(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %b = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  call void @llvm.memset(ptr addrspace(5) %b, i8 1, i32 32, i1 false)
  %b.i = getelementptr i32, ptr addrspace(5) %b, i32 %i
  store i32 %x, ptr addrspace(5) %b.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %b, i32 32, i1 false)
  ret void
}

; CHECK: @carried_round_a_loop.wavelift.lds = {{.*}} [1024 x i32]
define amdgpu_kernel void @carried_round_a_loop(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %b = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %b.i = getelementptr i32, ptr addrspace(5) %b, i32 %i
  br label %loop
loop:
  %again = phi i1 [ false, %entry ], [ true, %loop ]
  %previous = load i32, ptr addrspace(5) %a.i
  store i32 %lane, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(5) %b, ptr addrspace(1) %src, i32 32, i1 false)
  %x = load i32, ptr addrspace(5) %b.i
  br i1 %again, label %exit, label %loop
exit:
  %sum = add i32 %previous, %x
  store i32 %sum, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
