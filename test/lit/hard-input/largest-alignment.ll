; LLVM's C API gives an alignment of 2^32 as 0. If %aligned were laid right after %plain, the low
; bits of its address would no longer be 0.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %pick) #0 {
  %plain = alloca [4 x i32], align 4, addrspace(5)
  %aligned = alloca [4 x i32], align 4294967296, addrspace(5)
  %either = select i1 %pick, ptr addrspace(5) %aligned, ptr addrspace(5) %plain
  store i32 7, ptr addrspace(5) %either
  %address = ptrtoint ptr addrspace(5) %aligned to i32
  %low = and i32 %address, 31
  store i32 %low, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
