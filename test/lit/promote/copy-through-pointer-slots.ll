; Bytes that are copied through an array of pointers keep their value beside a poison neighbour.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [2 x ptr addrspace(1)], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %same = load i32, ptr addrspace(1) %in
  store <4 x i32> <i32 5, i32 poison, i32 6, i32 poison>, ptr addrspace(1) %dst, align 4
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %dst, i32 16, i1 false)
  %holds.pointers = icmp eq i32 %same, 305419897
  br i1 %holds.pointers, label %use, label %done
use:
  %i = and i32 %lane, 1
  %slot = getelementptr ptr addrspace(1), ptr addrspace(5) %a, i32 %i
  %target = load ptr addrspace(1), ptr addrspace(5) %slot, align 8
  store i32 1, ptr addrspace(1) %target
  br label %done
done:
  %copy = getelementptr i32, ptr addrspace(1) %dst, i32 8
  call void @llvm.memcpy(ptr addrspace(1) %copy, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
