; Pointers in address spaces 7 to 9 are not integers, so they must never be cast to or from bits.
; RUN: %every_mode
; RUN: cat %t.*.ll | FileCheck %s --implicit-check-not=ptrtoint --implicit-check-not=inttoptr
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fat(ptr addrspace(1) %out, ptr addrspace(7) %first, ptr addrspace(7) %second, i1 %which) #0 {
  %a = alloca [2 x ptr addrspace(7)], addrspace(5)
  store ptr addrspace(7) %first, ptr addrspace(5) %a
  %last = getelementptr ptr addrspace(7), ptr addrspace(5) %a, i32 1
  store ptr addrspace(7) %second, ptr addrspace(5) %last
  %i = zext i1 %which to i32
  %slot = getelementptr ptr addrspace(7), ptr addrspace(5) %a, i32 %i
  %chosen = load ptr addrspace(7), ptr addrspace(5) %slot
  store ptr addrspace(7) %chosen, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @resource(ptr addrspace(1) %out, ptr addrspace(8) %first, ptr addrspace(8) %second, i1 %which) #0 {
  %a = alloca [2 x ptr addrspace(8)], addrspace(5)
  store ptr addrspace(8) %first, ptr addrspace(5) %a
  %last = getelementptr ptr addrspace(8), ptr addrspace(5) %a, i32 1
  store ptr addrspace(8) %second, ptr addrspace(5) %last
  %i = zext i1 %which to i32
  %slot = getelementptr ptr addrspace(8), ptr addrspace(5) %a, i32 %i
  %chosen = load ptr addrspace(8), ptr addrspace(5) %slot
  store ptr addrspace(8) %chosen, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @strided(ptr addrspace(1) %out, ptr addrspace(9) %first, ptr addrspace(9) %second, i1 %which) #0 {
  %a = alloca [2 x ptr addrspace(9)], addrspace(5)
  store ptr addrspace(9) %first, ptr addrspace(5) %a
  %last = getelementptr ptr addrspace(9), ptr addrspace(5) %a, i32 1
  store ptr addrspace(9) %second, ptr addrspace(5) %last
  %i = zext i1 %which to i32
  %slot = getelementptr ptr addrspace(9), ptr addrspace(5) %a, i32 %i
  %chosen = load ptr addrspace(9), ptr addrspace(5) %slot
  store ptr addrspace(9) %chosen, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @beside_an_integer(ptr addrspace(1) %out, ptr addrspace(7) %buffer, i32 %i) #0 {
  %a = alloca [16 x i32], align 32, addrspace(5)
  store ptr addrspace(7) %buffer, ptr addrspace(5) %a
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %i, ptr addrspace(5) %slot
  %kept = load ptr addrspace(7), ptr addrspace(5) %a
  store ptr addrspace(7) %kept, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
