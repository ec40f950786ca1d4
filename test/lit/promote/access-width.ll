; An access may be narrower or wider than the element, and need not start at one.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wider_scalar(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [7 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 28, i1 false)
  %i = urem i32 %own, 6
  %pair = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i64, ptr addrspace(5) %pair, align 4
  %y = mul i64 %x, 4294967311
  store i64 %y, ptr addrspace(5) %pair, align 4
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 28, i1 false)
  ret void
}

define amdgpu_kernel void @wider_vector(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [12 x i16], align 2, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 24, i1 false)
  %i = urem i32 %own, 7
  %j = urem i32 %same, 7
  %from = getelementptr i16, ptr addrspace(5) %a, i32 %i
  %to = getelementptr i16, ptr addrspace(5) %a, i32 %j
  %x = load <3 x float>, ptr addrspace(5) %from, align 2
  store <3 x float> %x, ptr addrspace(5) %to, align 2
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 24, i1 false)
  ret void
}

define amdgpu_kernel void @narrower(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [3 x i64], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 24, i1 false)
  %i = urem i32 %own, 24
  %j = urem i32 %same, 24
  %from = getelementptr i8, ptr addrspace(5) %a, i32 %i
  %to = getelementptr i8, ptr addrspace(5) %a, i32 %j
  %x = load i8, ptr addrspace(5) %from
  store i8 %x, ptr addrspace(5) %to
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 24, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
