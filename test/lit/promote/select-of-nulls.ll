; A choice between the two forms of null holds no alloca, but is part of the web that it joins.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %array = alloca [4 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %source = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %bits = load i32, ptr addrspace(1) %source
  %index = and i32 %bits, 3
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store i32 %bits, ptr addrspace(5) %element
  %bit2 = and i32 %bits, 4
  %bit3 = and i32 %bits, 8
  %wants_zero = icmp eq i32 %bit2, 0
  %wants_null = icmp eq i32 %bit3, 0
  %null = select i1 %wants_zero, ptr addrspace(5) null, ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5))
  %pointer = select i1 %wants_null, ptr addrspace(5) %null, ptr addrspace(5) %element
  %is_flat_null = icmp eq ptr addrspace(5) %pointer, addrspacecast (ptr null to ptr addrspace(5))
  %value = load i32, ptr addrspace(5) %element
  %result = select i1 %is_flat_null, i32 -1, i32 %value
  %target = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %target
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
