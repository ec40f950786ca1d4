; A target-extension value cannot be cast to bits, alone or inside an aggregate.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @alone(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %i) #0 {
  %a = alloca [2 x target("spirv.Image")], align 8, addrspace(5)
  %image = load target("spirv.Image"), ptr addrspace(1) %in
  %slot = getelementptr target("spirv.Image"), ptr addrspace(5) %a, i32 %i
  store target("spirv.Image") %image, ptr addrspace(5) %slot
  %first = load target("spirv.Image"), ptr addrspace(5) %a
  store target("spirv.Image") %first, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @in_a_struct(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [4 x i64], align 8, addrspace(5)
  %pair = load { i32, target("spirv.Event") }, ptr addrspace(1) %in
  store { i32, target("spirv.Event") } %pair, ptr addrspace(5) %a
  %copy = load { i32, target("spirv.Event") }, ptr addrspace(5) %a
  store { i32, target("spirv.Event") } %copy, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
