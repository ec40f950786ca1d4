; Atomic accesses to private memory keep their results, whether or not the array is promoted.
; RUN: %same_values
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @read_modify_write(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %old = atomicrmw add ptr addrspace(5) %slot, i32 %lane seq_cst
  %pair = cmpxchg ptr addrspace(5) %a, i32 %own, i32 %old seq_cst seq_cst
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

define amdgpu_kernel void @load_and_store(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %i = and i32 %own, 3
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %old = load atomic i32, ptr addrspace(5) %slot acquire, align 4
  %new = add i32 %old, 1
  store atomic i32 %new, ptr addrspace(5) %a release, align 4
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
