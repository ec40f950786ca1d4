; No call is inlined where that is forbidden or would free nothing.
; RUN: %no_scratch %s | FileCheck %s
; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK:       call {{.*}} @marked.wavelift()
; CHECK:       call {{.*}} @plain.wavelift() [[NOINLINE:#[0-9]+]]
; CHECK:       call void @replaceable(
; CHECK-NEXT:  call void @ping(
; CHECK-NEXT:  call void @leaks(
; CHECK-NEXT:  call void @newer_cpu(
; CHECK-NEXT:  call void @opted_out(
; CHECK:       call {{.*}} @plain.wavelift()
; CHECK:       call {{.*}} @marked.wavelift()
; CHECK:       attributes [[NOINLINE]] = { noinline }
target triple = "amdgcn-amd-amdhsa"

@leaked = external addrspace(1) global ptr addrspace(5)

define void @plain(ptr addrspace(5) %p) #0 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

define void @marked(ptr addrspace(5) %p) noinline #0 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

define weak void @replaceable(ptr addrspace(5) %p) #0 {
  store i32 1, ptr addrspace(5) %p
  ret void
}

define void @ping(ptr addrspace(5) %p) #0 {
  call void @pong(ptr addrspace(5) %p)
  ret void
}

define void @pong(ptr addrspace(5) %p) #0 {
  call void @ping(ptr addrspace(5) %p)
  ret void
}

define void @leaks(ptr addrspace(5) %p) #0 {
  store ptr addrspace(5) %p, ptr addrspace(1) @leaked
  ret void
}

define void @newer_cpu(ptr addrspace(5) %p) "target-cpu"="gfx1201" {
  store i32 1, ptr addrspace(5) %p
  ret void
}

define void @opted_out(ptr addrspace(5) %p) "target-cpu"="gfx90a" "target-features"="-promote-alloca" {
  store i32 1, ptr addrspace(5) %p
  ret void
}

define amdgpu_kernel void @k() #0 {
  %to.marked = alloca [4 x i32], align 4, addrspace(5)
  %to.marked.call = alloca [4 x i32], align 4, addrspace(5)
  %to.replaceable = alloca [4 x i32], align 4, addrspace(5)
  %to.recursive = alloca [4 x i32], align 4, addrspace(5)
  %to.leak = alloca [4 x i32], align 4, addrspace(5)
  %to.newer = alloca [4 x i32], align 4, addrspace(5)
  %to.opted.out = alloca [4 x i32], align 4, addrspace(5)
  %to.both = alloca [4 x i32], align 4, addrspace(5)
  call void @marked(ptr addrspace(5) %to.marked)
  call void @plain(ptr addrspace(5) %to.marked.call) noinline
  call void @replaceable(ptr addrspace(5) %to.replaceable)
  call void @ping(ptr addrspace(5) %to.recursive)
  call void @leaks(ptr addrspace(5) %to.leak)
  call void @newer_cpu(ptr addrspace(5) %to.newer)
  call void @opted_out(ptr addrspace(5) %to.opted.out)
  call void @plain(ptr addrspace(5) %to.both)
  call void @marked(ptr addrspace(5) %to.both)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
