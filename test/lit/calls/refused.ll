; No variant is left behind where a callee may keep an address, or may not be the one that runs.
; RUN: %left_alone
; RUN: %no_scratch -pass-remarks-missed=wavelift %s -o /dev/null 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

@pointer = external addrspace(1) global ptr

define internal void @keep(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  store ptr addrspace(5) %p, ptr addrspace(1) %out
  ret void
}

; CHECK: 'a' (8 bytes) in kernel 'kept' stays in scratch: it is passed to 'keep', which is not inlined, and could not take it
define amdgpu_kernel void @kept(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  call void @keep(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

define internal ptr addrspace(5) @give_back(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  %flag = load i1, ptr addrspace(1) %out
  %either = select i1 %flag, ptr addrspace(5) %p, ptr addrspace(5) null
  ret ptr addrspace(5) %either
}

; CHECK: 'a' (8 bytes) in kernel 'returned' stays in scratch: it is passed to 'give_back'
define amdgpu_kernel void @returned(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  %r = call ptr addrspace(5) @give_back(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

define internal void @low_bits(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  %n = ptrtoint ptr addrspace(5) %p to i32
  %low = and i32 %n, 63
  store i32 %low, ptr addrspace(5) %p
  ret void
}

; CHECK: 'a' (8 bytes) in kernel 'aligned' stays in scratch: it is passed to 'low_bits'
define amdgpu_kernel void @aligned(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  call void @low_bits(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

define internal void @ping(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  call void @pong(ptr addrspace(5) %p, ptr addrspace(1) %out)
  store i32 1, ptr addrspace(5) %p
  ret void
}

define internal void @pong(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  call void @ping(ptr addrspace(5) %p, ptr addrspace(1) %out)
  store i32 1, ptr addrspace(5) %p
  ret void
}

; CHECK: 'a' (8 bytes) in kernel 'recursive' stays in scratch: it is passed to 'ping', which is recursive
define amdgpu_kernel void @recursive(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  call void @ping(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

define weak void @replaceable(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

; CHECK: 'a' (8 bytes) in kernel 'weak' stays in scratch: it is passed to 'replaceable', which the linker may replace
define amdgpu_kernel void @weak(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  call void @replaceable(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

; CHECK: 'a' (8 bytes) in kernel 'indirect' stays in scratch: it is passed to a function pointer
define amdgpu_kernel void @indirect(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  %f = load ptr, ptr addrspace(1) @pointer
  call void %f(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

; The callee is harmless, but could also reach the object through memory.
define internal void @set(ptr addrspace(5) %p, ptr addrspace(1) %out) #1 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

; CHECK: 'a' (8 bytes) in kernel 'also_stored' stays in scratch: its address is stored
define amdgpu_kernel void @also_stored(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [2 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 8, i1 false)
  store ptr addrspace(5) %a, ptr addrspace(1) %out
  call void @set(ptr addrspace(5) %a, ptr addrspace(1) %out)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 8, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
attributes #1 = { noinline nounwind "target-cpu"="gfx942" }
