"""Prints a kernel whose pointer, and whose index, pass through a chain of the given length."""

import sys

length = int(sys.argv[1])
private = "ptr addrspace(5)"
print('target triple = "amdgcn-amd-amdhsa"')
print("define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {")
print("  %p0 = alloca [4 x i32], align 4, addrspace(5)")
print(f"  call void @llvm.memcpy({private} %p0, ptr addrspace(1) %in, i32 16, i1 false)")
print("  %i0 = load i32, ptr addrspace(1) %in")
for n in range(length):
    print(f"  %i{n + 1} = xor i32 %i{n}, {n % 4}")
    print(f"  %p{n + 1} = getelementptr i32, {private} %p{n}, i32 {-1 if n % 2 else 1}")
print(f"  %low = urem i32 %i{length}, 3")
print(f"  %slot = getelementptr i32, {private} %p{length}, i32 %low")
print(f"  %x = load i32, {private} %slot")
print("  store i32 %x, ptr addrspace(1) %out")
print("  ret void\n}")
print('attributes #0 = { "amdgpu-flat-work-group-size"="1,1" "target-cpu"="gfx90a" }')
