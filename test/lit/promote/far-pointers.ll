; A pointer may go far outside its object, as long as nothing is accessed there.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

; The end is above the object as an address, and below it as a signed offset.
define amdgpu_kernel void @distant_end(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 32, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %lane, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %length = or i32 %lane, 2147483648
  %end = getelementptr i8, ptr addrspace(5) %a, i32 %length
  %is.before = icmp ult ptr addrspace(5) %a.i, %end
  %x = load i32, ptr addrspace(5) %a.i
  %result = select i1 %is.before, i32 %x, i32 0
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

; An `inbounds` GEP by zero does not say that its base is in bounds.
define amdgpu_kernel void @standing_still(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 32, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %lane, 7
  %zero = load i32, ptr addrspace(1) @zero
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %outside = getelementptr i32, ptr addrspace(5) %a.i, i32 6
  %still = getelementptr inbounds i32, ptr addrspace(5) %outside, i32 %zero
  %back = getelementptr i32, ptr addrspace(5) %still, i32 -6
  %x = load i32, ptr addrspace(5) %back
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

; Two steps that come round to the start in 32 bits.
define amdgpu_kernel void @full_circle(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 32, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %i = and i32 %lane, 7
  %half = getelementptr i8, ptr addrspace(5) %a, i32 -2147483648
  %round = getelementptr i8, ptr addrspace(5) %half, i32 -2147483648
  %a.i = getelementptr i32, ptr addrspace(5) %round, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

@zero = addrspace(1) global i32 0

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
