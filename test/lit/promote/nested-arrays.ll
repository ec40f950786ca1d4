; Several variable indices, uniform and divergent, add up to one offset.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @row_and_column(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [3 x [5 x i32]], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 60, i1 false)
  %row = urem i32 %same, 3
  %column = urem i32 %own, 5
  %cell = getelementptr [3 x [5 x i32]], ptr addrspace(5) %a, i32 0, i32 %row, i32 %column
  store i32 %lane, ptr addrspace(5) %cell
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 60, i1 false)
  ret void
}

define amdgpu_kernel void @three_levels_in_steps(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [2 x [3 x [5 x i16]]], align 2, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 60, i1 false)
  %i = and i32 %lane, 1
  %j = urem i32 %own, 3
  %k = urem i32 %same, 5
  %wide.j = zext i32 %j to i64
  %narrow.k = trunc i32 %k to i8
  %plane = getelementptr [3 x [5 x i16]], ptr addrspace(5) %a, i32 %i
  %row = getelementptr [5 x i16], ptr addrspace(5) %plane, i64 %wide.j
  %cell = getelementptr i16, ptr addrspace(5) %row, i8 %narrow.k
  store i16 -2, ptr addrspace(5) %cell
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 60, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
