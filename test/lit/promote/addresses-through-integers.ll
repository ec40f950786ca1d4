; An address that becomes a pointer again is still a pointer into its object.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @rounded_up(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  %address = ptrtoint ptr %flat to i64
  %byte = urem i32 %lane, 29
  %wide = zext i32 %byte to i64
  %sum = add i64 %address, %wide
  %over = add i64 %sum, 3
  %rounded = and i64 %over, -4
  %p = inttoptr i64 %rounded to ptr
  store i32 %lane, ptr %p
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @loop(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %first = ptrtoint ptr addrspace(5) %a to i32
  %bytes = and i32 %lane, 28
  %last = add i32 %first, %bytes
  br label %loop
loop:
  %at = phi i32 [ %first, %entry ], [ %next, %loop ]
  %p = inttoptr i32 %at to ptr addrspace(5)
  %distance = sub i32 %at, %first
  store i32 %distance, ptr addrspace(5) %p
  %next = add i32 %at, 4
  %is.last = icmp eq i32 %at, %last
  br i1 %is.last, label %done, label %loop
done:
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 32, i1 false)
  ret void
}

; The distance between two allocas leads from one into the other, even by way of memory.
define amdgpu_kernel void @into_a_neighbour(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %b = alloca [8 x i32], align 4, addrspace(5)
  %kept = alloca i32, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  call void @llvm.memcpy(ptr addrspace(5) align 4 %b, ptr addrspace(1) align 4 %src, i32 32, i1 false)
  %from = ptrtoint ptr addrspace(5) %a to i32
  %to = ptrtoint ptr addrspace(5) %b to i32
  %distance = sub i32 %to, %from
  store i32 %distance, ptr addrspace(5) %kept
  %again = load i32, ptr addrspace(5) %kept
  %address = add i32 %from, %again
  %p = inttoptr i32 %address to ptr addrspace(5)
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %b, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
