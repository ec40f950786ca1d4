; Copies come from constant and flat memory, and go to flat and global memory, at any length.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

@letters = addrspace(4) constant [12 x i8] c"abcdefghijkl"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %flat.src = addrspacecast ptr addrspace(1) %src to ptr
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr %flat.src, i64 32, i1 false)
  %offset = and i32 %own, 15
  %length = urem i32 %lane, 13
  %middle = getelementptr i8, ptr addrspace(5) %a, i32 %offset
  call void @llvm.memcpy(ptr addrspace(5) %middle, ptr addrspace(4) @letters, i32 %length, i1 false)
  %flat.dst = addrspacecast ptr addrspace(1) %dst to ptr
  call void @llvm.memcpy.inline(ptr %flat.dst, ptr addrspace(5) %a, i64 31, i1 false)
  %dst.8 = getelementptr i32, ptr addrspace(1) %dst, i32 8
  call void @llvm.memcpy(ptr addrspace(1) %dst.8, ptr addrspace(5) %middle, i32 %offset, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
