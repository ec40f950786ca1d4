; 36 bytes aligned to 32: no access may claim more alignment than its new home has, and a test
; of the address's low bits keeps its answer.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [9 x i32], align 32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 36, i1 false)
  %i = urem i32 %own, 9
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %address = ptrtoint ptr addrspace(5) %a.i to i32
  %low = and i32 %address, 31
  store i32 %low, ptr addrspace(5) %a.i
  %head = load <8 x i32>, ptr addrspace(5) %a, align 32
  store <8 x i32> %head, ptr addrspace(1) %dst
  ret void
}

define amdgpu_kernel void @second_of_two(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca i32, align 8192, addrspace(5)
  %b = alloca i32, align 8192, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %either = select i1 %odd, ptr addrspace(5) %a, ptr addrspace(5) %b
  %low = ptrtoint ptr addrspace(5) %either to i13
  %is.aligned = icmp eq i13 %low, 0
  %result = zext i1 %is.aligned to i32
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
