; Arrays of 8 and 40 registers, both used alike. A test puts its attributes in place of "more".
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %i, i32 %j) #0 {
  %small = alloca [8 x i32], align 4, addrspace(5)
  %large = alloca [40 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %small.i = getelementptr i32, ptr addrspace(5) %small, i32 %i
  %small.j = getelementptr i32, ptr addrspace(5) %small, i32 %j
  %large.i = getelementptr i32, ptr addrspace(5) %large, i32 %i
  %large.j = getelementptr i32, ptr addrspace(5) %large, i32 %j
  store i32 %lane, ptr addrspace(5) %small.i
  store i32 %lane, ptr addrspace(5) %large.i
  %x = load i32, ptr addrspace(5) %small.j
  %y = load i32, ptr addrspace(5) %large.j
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %data
  ret void
}

attributes #0 = { "more" "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx900" }
