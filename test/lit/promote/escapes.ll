; An object whose address gets away is left exactly as it was, copies and markers included.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

declare void @sink(ptr addrspace(5))

define amdgpu_kernel void @to_a_call(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @llvm.lifetime.start(i64 16, ptr addrspace(5) %a)
  call void @llvm.memcpy(ptr addrspace(5) align 4 dereferenceable(16) %a, ptr addrspace(1) align 16 %out, i32 16, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  call void @sink(ptr addrspace(5) %a.i)
  call void @llvm.lifetime.end(i64 16, ptr addrspace(5) %a)
  ret void
}

define amdgpu_kernel void @to_memory(ptr addrspace(1) %out) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  store ptr %flat, ptr addrspace(1) %out
  ret void
}

define i32 @as_a_number(i32 %i) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store i32 %i, ptr addrspace(5) %a
  %address = ptrtoint ptr addrspace(5) %a to i32
  %sum = mul i32 %address, %i
  %p = inttoptr i32 %sum to ptr addrspace(5)
  %x = load i32, ptr addrspace(5) %p
  ret i32 %x
}

define i32 @meets_an_argument(ptr addrspace(5) %other, i1 %which) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store i32 1, ptr addrspace(5) %a
  %p = select i1 %which, ptr addrspace(5) %a, ptr addrspace(5) %other
  %end = ptrtoint ptr addrspace(5) %p to i32
  %start = ptrtoint ptr addrspace(5) %a to i32
  %x = sub i32 %end, %start
  ret i32 %x
}

define ptr addrspace(5) @returned() #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  ret ptr addrspace(5) %a
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
