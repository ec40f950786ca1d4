; The difference of two pointers into one object is that of their offsets, even in interleaved LDS.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @private(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %a.5 = getelementptr i32, ptr addrspace(5) %a, i32 5
  %left = ptrtoint ptr addrspace(5) %a.i to i32
  %right = ptrtoint ptr addrspace(5) %a.5 to i32
  %bytes = sub i32 %left, %right
  store i32 %bytes, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @flat(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %flat.i = getelementptr i32, ptr %flat, i32 %i
  %left = ptrtoint ptr %flat to i64
  %right = ptrtoint ptr %flat.i to i64
  %bytes = sub i64 %left, %right
  store i64 %bytes, ptr addrspace(5) %a, align 4
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

; clang's form of `p - a`: the aperture is in one side only, and is truncated away.
define amdgpu_kernel void @flat_minus_private(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %flat.i = addrspacecast ptr addrspace(5) %a.i to ptr
  %left = ptrtoint ptr %flat.i to i64
  %base = ptrtoint ptr addrspace(5) %a to i32
  %right = zext i32 %base to i64
  %bytes = sub i64 %left, %right
  %words = lshr i64 %bytes, 2
  %count = trunc i64 %words to i32
  store i32 %count, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

; A flat address lies above every private one.
define amdgpu_kernel void @above_private(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %lane, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %left = ptrtoint ptr %flat to i64
  %right = ptrtoint ptr addrspace(5) %a.i to i64
  %bytes = sub nuw i64 %left, %right
  %low = trunc i64 %bytes to i32
  %again = sub i64 %left, %right
  %is.same = icmp eq i64 %again, 0
  %result = select i1 %is.same, i32 1, i32 %low
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
