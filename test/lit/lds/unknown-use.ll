; A kernel whose own use of LDS is unknown gets none, and nor does a function that is not a kernel.
; RUN: %to_lds -pass-remarks=wavelift -pass-remarks-missed=wavelift %s -o %t.ll 2>&1 | FileCheck %s
; RUN: grep -c '= alloca' %t.ll | grep -x 7
target triple = "amdgcn-amd-amdhsa"

@dynamic = external addrspace(3) global [0 x i32]

declare void @undefined()

define void @reaches_undefined() #0 {
  call void @undefined()
  ret void
}

define weak void @replaceable() #0 {
  ret void
}

define void @defined() #0 {
  ret void
}

; CHECK: 'known' moves to LDS
define amdgpu_kernel void @known() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  call void @defined()
  ret void
}

; CHECK: 'dynamic_lds' stays in scratch: {{.*}}'dynamic' is sized at launch
define amdgpu_kernel void @dynamic_lds() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  store i32 0, ptr addrspace(3) @dynamic
  ret void
}

; CHECK: 'lds_argument' stays in scratch: {{.*}}it takes a pointer to LDS
define amdgpu_kernel void @lds_argument(ptr addrspace(3) %shared) #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}

; CHECK: 'indirect_call' stays in scratch: {{.*}}a call of a function pointer
define amdgpu_kernel void @indirect_call(ptr %callee) #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  call void %callee()
  ret void
}

; CHECK: 'undefined_callee' stays in scratch: {{.*}}a call of 'undefined'
define amdgpu_kernel void @undefined_callee() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  call void @reaches_undefined()
  ret void
}

; CHECK: 'weak_callee' stays in scratch: {{.*}}a call of 'replaceable'
define amdgpu_kernel void @weak_callee() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  call void @replaceable()
  ret void
}

; CHECK: 'not_a_kernel' stays in scratch: {{.*}}only a kernel can have LDS
define void @not_a_kernel() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}

; CHECK: 'shader' stays in scratch: {{.*}}only a kernel can have LDS
define amdgpu_cs void @shader() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
