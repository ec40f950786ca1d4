; These touch memory, but not as a plain load, store, copy or fill does.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @masked(ptr addrspace(1) %out, i32 %x, i32 %i, <4 x i1> %mask) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @llvm.masked.store(<4 x i32> splat (i32 1), ptr addrspace(5) %a, i32 4, <4 x i1> %mask)
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @element_atomic(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  call void @llvm.memcpy.element.unordered.atomic(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %out, i32 8, i32 4)
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @variadic(ptr addrspace(1) %out, i32 %x, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %slot
  %z = va_arg ptr addrspace(5) %a, i32
  %y = load i32, ptr addrspace(5) %a
  store i32 %y, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
