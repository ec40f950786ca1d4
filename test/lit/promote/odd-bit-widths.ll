; A type may have fewer bits than its store size, and a store size below its stride.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fills_the_object(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i8], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %odd = trunc i32 %own to i27
  store i27 %odd, ptr addrspace(5) %a
  %i = urem i32 %lane, 3
  %a.i = getelementptr i8, ptr addrspace(5) %a, i32 %i
  %byte = load i8, ptr addrspace(5) %a.i
  store i8 %byte, ptr addrspace(1) %dst
  %back = load i27, ptr addrspace(5) %a
  %wide = zext i27 %back to i32
  %dst.1 = getelementptr i32, ptr addrspace(1) %dst, i32 1
  store i32 %wide, ptr addrspace(1) %dst.1
  ret void
}

define amdgpu_kernel void @keeps_the_fourth_byte(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i24], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %i = and i32 %own, 3
  %a.i = getelementptr i24, ptr addrspace(5) %a, i32 %i
  %odd = trunc i32 %same to i24
  store i24 %odd, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

define amdgpu_kernel void @flags(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i1], align 1, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  store [8 x i1] zeroinitializer, ptr addrspace(5) %a
  %i = and i32 %own, 7
  %j = and i32 %lane, 7
  %a.i = getelementptr i1, ptr addrspace(5) %a, i32 %i
  %a.j = getelementptr i1, ptr addrspace(5) %a, i32 %j
  store i1 true, ptr addrspace(5) %a.i
  %flag = load i1, ptr addrspace(5) %a.j
  %wide = zext i1 %flag to i32
  store i32 %wide, ptr addrspace(1) %dst
  ret void
}

define amdgpu_kernel void @vector_of_bits(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i8], align 2, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 8, i1 false)
  %i = and i32 %own, 3
  %a.i = getelementptr i16, ptr addrspace(5) %a, i32 %i
  %bits = load <16 x i1>, ptr addrspace(5) %a.i
  %nibbles = load <4 x i4>, ptr addrspace(5) %a
  store <16 x i1> %bits, ptr addrspace(5) %a
  store <4 x i4> %nibbles, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 8, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
