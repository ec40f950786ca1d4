; Objects, fields, accesses and strides of no bytes.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca { [0 x i64], [4 x i32], {} }, align 8, addrspace(5)
  %none = alloca [0 x i32], align 4, addrspace(5)
  %empty = alloca {}, align 1, addrspace(5)
  %zero = alloca i32, i32 0, align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %nothing = load {}, ptr addrspace(5) %empty
  store [0 x i32] zeroinitializer, ptr addrspace(5) %none
  call void @llvm.memcpy(ptr addrspace(5) %zero, ptr addrspace(5) %a, i32 0, i1 false)
  call void @llvm.memset(ptr addrspace(5) %none, i8 1, i32 0, i1 false)
  %end = getelementptr i32, ptr addrspace(5) %a, i32 4
  store {} %nothing, ptr addrspace(5) %end, align 1
  %same = getelementptr [0 x i32], ptr addrspace(5) %a, i32 %own, i32 %i
  store i32 %lane, ptr addrspace(5) %same
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
