; Fields of different sizes, with padding or packed, and whole records as values.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

%record = type { i8, i16, float, [2 x i32] }
%packed = type <{ i8, i32, i16 }>

define amdgpu_kernel void @padded(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x %record], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 64, i1 false)
  %i = and i32 %own, 3
  %j = and i32 %same, 1
  %half = getelementptr %record, ptr addrspace(5) %a, i32 %i, i32 1
  %word = getelementptr %record, ptr addrspace(5) %a, i32 %i, i32 3, i32 %j
  %x = load i16, ptr addrspace(5) %half
  %wide = sext i16 %x to i32
  store i32 %wide, ptr addrspace(5) %word
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 64, i1 false)
  ret void
}

define amdgpu_kernel void @packed(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [5 x %packed], align 1, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 35, i1 false)
  %i = urem i32 %own, 5
  %word = getelementptr %packed, ptr addrspace(5) %a, i32 %i, i32 1
  %x = load i32, ptr addrspace(5) %word, align 1
  %y = add i32 %x, %same
  store i32 %y, ptr addrspace(5) %word, align 1
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 35, i1 false)
  ret void
}

define amdgpu_kernel void @whole_record(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x %record], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 64, i1 false)
  %i = and i32 %own, 3
  %j = and i32 %same, 3
  %from = getelementptr %record, ptr addrspace(5) %a, i32 %i
  %to = getelementptr %record, ptr addrspace(5) %a, i32 %j
  %x = load %record, ptr addrspace(5) %from
  %y = insertvalue %record %x, i32 %lane, 3, 1
  store %record %y, ptr addrspace(5) %to
  %z = load [4 x %record], ptr addrspace(5) %a
  store [4 x %record] %z, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
