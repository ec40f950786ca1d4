; `null` is address 0 and clang's null is -1. Each differs from the other and from the array's start.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @both_forms(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %odd = trunc i32 %lane to i1
  %low = icmp ult i32 %lane, 32
  %maybe = select i1 %odd, ptr addrspace(5) null, ptr addrspace(5) %a
  %p = select i1 %low, ptr addrspace(5) %maybe, ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5))
  %is.zero = icmp eq ptr addrspace(5) %p, null
  %is.minus.one = icmp eq ptr addrspace(5) %p, addrspacecast (ptr null to ptr addrspace(5))
  %one = zext i1 %is.zero to i32
  %kind = select i1 %is.minus.one, i32 2, i32 %one
  %i = and i32 %own, 3
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %kind, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

define amdgpu_kernel void @guarded_through_flat(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  %i = and i32 %own, 3
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %odd = trunc i32 %lane to i1
  %p = select i1 %odd, ptr addrspace(5) %a.i, ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5))
  %flat = addrspacecast ptr addrspace(5) %p to ptr
  %missing = icmp eq ptr %flat, null
  br i1 %missing, label %exit, label %write
write:
  store i32 %lane, ptr %flat
  br label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 16, i1 false)
  ret void
}

; Only the pointer that is tested must not have moved.
define amdgpu_kernel void @tested_then_indexed(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 32, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %maybe = select i1 %odd, ptr %flat, ptr null
  %is.null = icmp eq ptr %maybe, null
  br i1 %is.null, label %done, label %read
read:
  %i = and i32 %lane, 7
  %slot = getelementptr i32, ptr %maybe, i32 %i
  %x = load i32, ptr %slot
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %x, ptr addrspace(1) %dst
  br label %done
done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
