; One assume names the array several times, beside a pointer that is not promoted.
; RUN: %promoted_right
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
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  call void @llvm.assume(i1 true) [ "align"(ptr addrspace(5) %slot, i32 4), "dereferenceable"(ptr addrspace(5) %a, i32 16),
                                    "separate_storage"(ptr addrspace(5) %a, ptr addrspace(1) %in), "align"(ptr addrspace(1) %out, i32 4) ]
  store i32 %lane, ptr addrspace(5) %slot
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
