; InstCombine leaves the conversion after the read, so the vector unit makes the "s" operand.
; RUN: %shield %s | llc -mcpu=gfx1030 | FileCheck %s
; RUN: %shield %skip=scalar-operand %s -o %t.bare.ll
; RUN: %if !llvm-from-23 %{ llc -mcpu=gfx1030 %t.bare.ll -o - | FileCheck %s --check-prefix=BARE %}
; CHECK: ; takes s{{[0-9]+}}
; BARE:  ; takes v{{[0-9]+}}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %in) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %in, i32 %lane
  %value = load float, ptr addrspace(1) %own
  %first = call float @llvm.amdgcn.readfirstlane.f32(float %value)
  %number = fptosi float %first to i32
  call void asm sideeffect "; takes $0", "s"(i32 %number)
  ret void
}
