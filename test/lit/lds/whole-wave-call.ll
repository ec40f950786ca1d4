; A whole-wave call hides its callee's use of LDS, though it is an intrinsic.
; Older versions lack the calling convention.
; REQUIRES: llvm-from-22
; RUN: %to_lds -pass-remarks-missed=wavelift %s -o %t.ll 2>&1 | FileCheck %s
; RUN: grep '= alloca' %t.ll
target triple = "amdgcn-amd-amdhsa"

declare amdgpu_gfx_whole_wave i32 @on_all_lanes(i1)

; CHECK: 'whole_wave_call' stays in scratch: {{.*}}a call of 'llvm.amdgcn.call.whole.wave
define amdgpu_kernel void @whole_wave_call() #0 {
  %a = alloca i32, align 4, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %a
  %x = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @on_all_lanes)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
