; A pointer in a bundle escapes, even on an intrinsic that could otherwise be rewritten.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

declare void @opaque()

define amdgpu_kernel void @on_a_call(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @opaque() [ "deopt"(ptr addrspace(5) %a) ]
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @unknown_tag(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @opaque() [ "watch"(i32 %x, ptr addrspace(5) %slot) ]
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @on_a_memset(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @llvm.memset(ptr addrspace(1) %out, i8 0, i32 8, i1 false) [ "watch"(ptr addrspace(5) %a) ]
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @on_its_own_memset(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @llvm.memset(ptr addrspace(5) %a, i8 0, i32 2, i1 false) [ "watch"(ptr addrspace(5) %a) ]
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
