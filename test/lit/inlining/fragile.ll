; LLVM's clean-up after inlining would split the volatile accesses and misfold the vectors.
; A variant needs no clean-up.
; RUN: %no_scratch -pass-remarks=wavelift -pass-remarks-missed=wavelift %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not='inlined to free'
; CHECK:         passed in registers to a copy of 'odd_lanes'
; CHECK:         'copies', which is not inlined near a volatile copy or a vector of odd-width integers
; CHECK-COUNT-2: passed in registers to a copy of 'plain'
target triple = "amdgcn-amd-amdhsa"

define void @plain(ptr addrspace(5) %p) #0 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

define void @copies(ptr addrspace(5) %p, ptr addrspace(1) %out) #0 {
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %out, ptr addrspace(5) %p, i32 8, i1 true)
  ret void
}

define void @odd_lanes(ptr addrspace(5) %p) #0 {
  store { <2 x i48> } { <2 x i48> splat (i48 1) }, ptr addrspace(5) %p
  ret void
}

define amdgpu_kernel void @in_callees(ptr addrspace(1) %out) #0 {
  %a = alloca [4 x i32], align 16, addrspace(5)
  %b = alloca [4 x i32], align 16, addrspace(5)
  call void @copies(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @odd_lanes(ptr addrspace(5) %b)
  ret void
}

define amdgpu_kernel void @volatile_aggregate(ptr addrspace(1) %out) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @plain(ptr addrspace(5) %a)
  store volatile { i32, i32 } zeroinitializer, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @odd_cast(ptr addrspace(1) %out) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  call void @plain(ptr addrspace(5) %a)
  %words = bitcast <2 x i48> splat (i48 1) to <3 x i32>
  store <3 x i32> %words, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
