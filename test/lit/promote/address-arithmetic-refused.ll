; Each of these would give another answer for a made-up address.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

; The difference is the address, rounded down.
define amdgpu_kernel void @minus_its_low_byte(ptr addrspace(1) %out) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %address = ptrtoint ptr addrspace(5) %a to i32
  %byte = trunc i32 %address to i8
  %low = zext i8 %byte to i32
  %rounded = sub i32 %address, %low
  store i32 %rounded, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @equal_in_the_low_half(ptr addrspace(1) %out) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %half = getelementptr i8, ptr %flat, i64 -2147483648
  %far = getelementptr i8, ptr %half, i64 -2147483648
  %is.same = icmp eq ptr %far, %flat
  store i1 %is.same, ptr addrspace(1) %out
  ret void
}

; 8 bytes past a flat null is 8, and past a private one it is 7.
define amdgpu_kernel void @past_a_flat_null(ptr addrspace(1) %out, i1 %c) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %maybe = select i1 %c, ptr %flat, ptr null
  %next = getelementptr i8, ptr %maybe, i64 8
  %private = addrspacecast ptr %next to ptr addrspace(5)
  %address = ptrtoint ptr addrspace(5) %private to i32
  %low = and i32 %address, 3
  store i32 %low, ptr addrspace(1) %out
  ret void
}

; Added to a larger number, half of a flat address may name other memory.
define amdgpu_kernel void @without_its_aperture(i64 %shadow) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %address = ptrtoint ptr addrspace(5) %a to i64
  %sum = add i64 %address, %shadow
  %p = inttoptr i64 %sum to ptr
  store i32 0, ptr %p
  ret void
}

define amdgpu_kernel void @meets_another_number(i32 %other) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %address = ptrtoint ptr addrspace(5) %a to i32
  br label %loop
loop:
  %at = phi i32 [ %address, %entry ], [ %other, %loop ]
  %p = inttoptr i32 %at to ptr addrspace(5)
  store i32 0, ptr addrspace(5) %p
  br label %loop
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
