; Accesses that would be undefined are valid IR so long as they never run.
; RUN: %same_values
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %never = icmp ugt i32 %lane, 5000
  br i1 %never, label %wild, label %exit
wild:
  %below = getelementptr i8, ptr addrspace(5) %a, i32 -2147483648
  store i32 1, ptr addrspace(5) %below
  %across = getelementptr i8, ptr addrspace(5) %a, i32 14
  store i32 2, ptr addrspace(5) %across, align 2
  %far = getelementptr [1073741824 x i32], ptr addrspace(5) %a, i64 9223372036854775807, i128 -1
  store i32 3, ptr addrspace(5) %far
  %wide = load <64 x i32>, ptr addrspace(5) %a, align 4
  store <64 x i32> %wide, ptr addrspace(1) %dst
  call void @llvm.memset(ptr addrspace(5) %a, i8 0, i64 -1, i1 false)
  %lost = getelementptr i32, ptr addrspace(5) %a, i32 poison
  store i32 4, ptr addrspace(5) %lost
  br label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
