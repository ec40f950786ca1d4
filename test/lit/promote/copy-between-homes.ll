; A copy with an array at each end is rewritten once, for every pair of homes. The pins choose the
; homes, and the chain of copies passes through each pair.
; RUN: %no_scratch %s -o %t.ll 2>&1 | count 0
; RUN: FileCheck %s --implicit-check-not='= alloca' --implicit-check-not='call void @llvm.mem' < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

@registers = constant [24 x i8] c"wavelift-home=registers\00", section "llvm.metadata"
@lds = constant [18 x i8] c"wavelift-home=lds\00", section "llvm.metadata"
@scratch = constant [22 x i8] c"wavelift-home=scratch\00", section "llvm.metadata"

; Two arrays of 16 bytes for 64 lanes, and the one copy that has no promoted end, untouched.
; CHECK: addrspace(3) global [512 x i32]
; CHECK: %s1 = alloca
; CHECK: %s2 = alloca
; CHECK: call void @llvm.memcpy{{.*}}(ptr addrspace(5) align 4 dereferenceable(16) %s2, ptr addrspace(5) align 4 %s1, i32 16,
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %r1 = alloca [4 x i32], align 4, addrspace(5)
  %r2 = alloca [4 x i32], align 4, addrspace(5)
  %l1 = alloca [4 x i32], align 4, addrspace(5)
  %l2 = alloca [4 x i32], align 4, addrspace(5)
  %s1 = alloca [4 x i32], align 4, addrspace(5)
  %s2 = alloca [4 x i32], align 4, addrspace(5)
  call void @llvm.var.annotation(ptr addrspace(5) %r1, ptr @registers, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation(ptr addrspace(5) %r2, ptr @registers, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation(ptr addrspace(5) %l1, ptr @lds, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation(ptr addrspace(5) %l2, ptr @lds, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation(ptr addrspace(5) %s1, ptr @scratch, ptr null, i32 0, ptr null)
  call void @llvm.var.annotation(ptr addrspace(5) %s2, ptr @scratch, ptr null, i32 0, ptr null)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %r1, ptr addrspace(1) %src, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %r2, ptr addrspace(5) %r1, i32 16, i1 false)
  call void @llvm.memmove(ptr addrspace(5) %l1, ptr addrspace(5) %r2, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %l2, ptr addrspace(5) %l1, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %s1, ptr addrspace(5) %l2, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) align 4 dereferenceable(16) %s2, ptr addrspace(5) align 4 %s1, i32 16, i1 false)
  %length = urem i32 %own, 14
  %l1.3 = getelementptr i8, ptr addrspace(5) %l1, i32 3
  call void @llvm.memmove(ptr addrspace(5) %l1.3, ptr addrspace(5) %s2, i32 %length, i1 false)
  call void @llvm.memmove(ptr addrspace(5) %l2, ptr addrspace(5) %l1.3, i32 %length, i1 false)
  %r1.1 = getelementptr i8, ptr addrspace(5) %r1, i32 1
  call void @llvm.memcpy(ptr addrspace(5) %r1.1, ptr addrspace(5) %l2, i32 %length, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %s1, ptr addrspace(5) %r1, i32 16, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) %r2, ptr addrspace(5) %s1, i32 15, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %r2, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
