; PAL has no sure source of the work-group's sizes, so LDS goes no further there than in stock LLVM.
; RUN: %to_lds -pass-remarks=wavelift -pass-remarks-missed=wavelift %s -o %t.ll 2>&1 | FileCheck %s
target triple = "amdgcn-amd-amdpal"

; CHECK: 'launched' stays in scratch: {{.*}}on PAL, LDS needs a 'reqd_work_group_size'
define amdgpu_kernel void @launched() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}

; CHECK: 'required' moves to LDS
define amdgpu_kernel void @required() #0 !reqd_work_group_size !{i32 8, i32 8, i32 1} {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
