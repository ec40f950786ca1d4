; Assembly that is given the address may do anything with it.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @as_a_value(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void asm sideeffect "; $0", "v"(ptr addrspace(5) %slot)
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @as_memory(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void asm "; $0", "=*m"(ptr addrspace(5) elementtype(i32) %a)
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @with_labels(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  callbr void asm "; $0", "v,!i"(ptr addrspace(5) %a) to label %next [label %next]
next:
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
