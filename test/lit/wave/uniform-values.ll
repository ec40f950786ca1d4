; Reading another lane of a uniform value, or reducing it idempotently, gives the value.
; RUN: %fold %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL:    @folded(
; CHECK-NOT:      call
; CHECK-COUNT-4:  store volatile i32 %x, ptr addrspace(1) %out
; CHECK-NEXT:     ret void
define amdgpu_kernel void @folded(ptr addrspace(1) %out, i32 %x, i32 %n) #0 {
  %read = call i32 @llvm.amdgcn.readlane(i32 %x, i32 %n)
  %swapped = call i32 @llvm.amdgcn.permlane64(i32 %x)
  %umin = call i32 @llvm.amdgcn.wave.reduce.umin(i32 %x, i32 0)
  %umax = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %x, i32 0)
  store volatile i32 %read, ptr addrspace(1) %out
  store volatile i32 %swapped, ptr addrspace(1) %out
  store volatile i32 %umin, ptr addrspace(1) %out
  store volatile i32 %umax, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "target-cpu"="gfx1100" "target-features"="+wavefrontsize64" }
