; A scalable type has no size to plan with, as an object, as an access or as a stride.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @object(ptr addrspace(1) %out, i32 %x) #0 {
  %a = alloca <vscale x 4 x i32>, align 16, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @access(ptr addrspace(1) %out, i32 %x) #0 {
  %a = alloca [16 x i32], align 16, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %y = load <vscale x 2 x i32>, ptr addrspace(5) %a
  store <vscale x 2 x i32> %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @stride(ptr addrspace(1) %out, i32 %x) #0 {
  %a = alloca [16 x i32], align 16, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  %slot = getelementptr <vscale x 2 x i32>, ptr addrspace(5) %a, i32 1
  %y = load i32, ptr addrspace(5) %slot
  store i32 %y, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
