; No other lane can see a private object, so an atomic load or store of it is a plain one.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 16, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %lane, 3
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store atomic i32 %lane, ptr addrspace(5) %a.i monotonic, align 4
  %first = load atomic i32, ptr addrspace(5) %a monotonic, align 4
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %first, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
