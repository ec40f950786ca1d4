; Objects of 4 GB and more are refused without a table of their bytes, and no size wraps round.
; RUN: bash -c 'ulimit -v 2097152 && exec "$@"' capped \
; RUN:   %opt -S -passes=wavelift-promote-alloca -wavelift-goal=no-scratch %s -o %t.capped.ll
; RUN: %opt -S -passes=verify %s | diff - %t.capped.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @just_under(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca [4294967292 x i8], align 4, addrspace(5)
  call void @llvm.memset(ptr addrspace(5) %a, i8 0, i64 4294967292, i1 false)
  %slot = getelementptr i8, ptr addrspace(5) %a, i32 %i
  store i8 1, ptr addrspace(5) %slot
  %x = load i32, ptr addrspace(5) %a
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @exactly(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca [1073741824 x i32], align 4, addrspace(5)
  %slot = getelementptr i8, ptr addrspace(5) %a, i32 %i
  store i8 1, ptr addrspace(5) %slot
  %x = load i32, ptr addrspace(5) %a
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @wraps_32_bits(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca [1073741828 x i32], align 4, addrspace(5)
  %slot = getelementptr i8, ptr addrspace(5) %a, i32 %i
  store i8 1, ptr addrspace(5) %slot
  %x = load i32, ptr addrspace(5) %a
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @by_count(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca i32, i32 1073741828, align 4, addrspace(5)
  %slot = getelementptr i8, ptr addrspace(5) %a, i32 %i
  store i8 1, ptr addrspace(5) %slot
  %x = load i32, ptr addrspace(5) %a
  store i32 %x, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @wraps_64_bits(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca i64, i64 2305843009213693954, align 4, addrspace(5)
  %slot = getelementptr i8, ptr addrspace(5) %a, i32 %i
  store i8 1, ptr addrspace(5) %slot
  %x = load i32, ptr addrspace(5) %a
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
