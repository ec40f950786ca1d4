; Of two objects that escape, only the one that inlining frees has its callee inlined.
; RUN: %no_scratch %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: define amdgpu_kernel void @k(
; CHECK-NEXT:  %published = alloca
; CHECK-NOT:   alloca
; CHECK-NOT:   call void @fill
; CHECK:       call void @publish(ptr addrspace(5) {{.*}}%published
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) #0 {
  %freed = alloca [4 x i32], addrspace(5)
  %published = alloca [4 x i32], addrspace(5)
  call void @fill(ptr addrspace(5) %freed, i32 %i)
  call void @publish(ptr addrspace(5) %published, ptr addrspace(1) %out)
  %value = load i32, ptr addrspace(5) %freed
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %value, ptr addrspace(1) %second
  ret void
}

define void @fill(ptr addrspace(5) %array, i32 %i) #0 {
  store i32 0, ptr addrspace(5) %array
  %element = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %i
  store i32 7, ptr addrspace(5) %element
  ret void
}

define void @publish(ptr addrspace(5) %array, ptr addrspace(1) %out) #0 {
  store ptr addrspace(5) %array, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
