; Laundering, stripping, freezing and casting to flat and back all keep a pointer's offset.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %a.3 = getelementptr i32, ptr addrspace(5) %a, i32 3
  %laundered = call ptr addrspace(5) @llvm.launder.invariant.group(ptr addrspace(5) %a.3)
  %flat = addrspacecast ptr addrspace(5) %laundered to ptr
  %i = and i32 %own, 3
  %flat.i = getelementptr i32, ptr %flat, i32 %i
  %stripped = call ptr @llvm.strip.invariant.group(ptr %flat.i)
  %frozen = freeze ptr %stripped
  %back = addrspacecast ptr %frozen to ptr addrspace(5)
  %x = load i32, ptr addrspace(5) %laundered
  store i32 %x, ptr addrspace(5) %back
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
