; Structs and vectors that hold addresses are taken apart, and copies of addresses keep their type.
; RUN: %same_values
; RUN: not grep '= alloca' %t.no-scratch.ll %t.vector.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @in_a_struct(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %b = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %b, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %one = insertvalue { i32, { ptr addrspace(5), i32 } } zeroinitializer, ptr addrspace(5) %a, 1, 0
  %other = insertvalue { i32, { ptr addrspace(5), i32 } } %one, ptr addrspace(5) %b, 1, 0
  %odd = trunc i32 %lane to i1
  %span = select i1 %odd, { i32, { ptr addrspace(5), i32 } } %one, { i32, { ptr addrspace(5), i32 } } %other
  %p = extractvalue { i32, { ptr addrspace(5), i32 } } %span, 1, 0
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  ret void
}

; What the loop vectoriser makes of `*p += p - a`.
define amdgpu_kernel void @differences(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %base = ptrtoint ptr %flat to i64
  %base.0 = insertelement <4 x i64> poison, i64 %base, i32 0
  %bases = shufflevector <4 x i64> %base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %half = and i32 %lane, 16
  %p = getelementptr inbounds i8, ptr addrspace(5) %a, i32 %half
  %ps = getelementptr i8, ptr addrspace(5) %p, <4 x i32> <i32 0, i32 4, i32 8, i32 12>
  %flats = addrspacecast <4 x ptr addrspace(5)> %ps to <4 x ptr>
  %addresses = ptrtoint <4 x ptr> %flats to <4 x i64>
  %distances = sub <4 x i64> %addresses, %bases
  %words = trunc <4 x i64> %distances to <4 x i32>
  store <4 x i32> %words, ptr addrspace(5) %p, align 4
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  ret void
}

; Two records of two addresses are set as a vector, and copied as an integer and as bytes.
define amdgpu_kernel void @records(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %spans = alloca [2 x { ptr addrspace(5), ptr addrspace(5) }], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %four = getelementptr i32, ptr addrspace(5) %a, <4 x i32> <i32 0, i32 3, i32 5, i32 6>
  store <4 x ptr addrspace(5)> %four, ptr addrspace(5) %spans, align 8
  %i = and i32 %lane, 8
  %twice = shl i32 %lane, 1
  %j = and i32 %twice, 8
  %to = getelementptr inbounds i8, ptr addrspace(5) %spans, i32 %i
  %from = getelementptr inbounds i8, ptr addrspace(5) %spans, i32 %j
  %old = load i64, ptr addrspace(5) %to
  call void @llvm.memmove(ptr addrspace(5) align 8 %to, ptr addrspace(5) align 8 %from, i32 8, i1 false)
  store i64 %old, ptr addrspace(5) %from
  %both = load <2 x ptr addrspace(5)>, ptr addrspace(5) %spans
  %k = and i32 %lane, 1
  %p = extractelement <2 x ptr addrspace(5)> %both, i32 %k
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
