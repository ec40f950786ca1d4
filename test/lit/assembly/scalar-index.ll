; An array of several vectors is indexed from a scalar register, with no loop over the lanes. A
; function with convergence tokens cannot have the readfirstlane that ensures it.
; RUN: %to_registers %s -o %t.ll && %same_as --kernel k %s %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: llvm-extract -func=k %t.ll | llc -O3 | FileCheck %s --check-prefix=ASM --implicit-check-not=saveexec
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @k(
; CHECK:       call i32 @llvm.amdgcn.readfirstlane
; ASM:         s_set_gpr_idx_on
; ASM:         ScratchSize: 0
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca [64 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) align 4 %in, i32 256, i1 false)
  store i32 0, ptr addrspace(1) %dst
  ; After a store, this load cannot be a scalar one.
  %bits = load i32, ptr addrspace(1) %in
  %i = and i32 %bits, 63
  %element = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %value = load i32, ptr addrspace(5) %element
  store i32 %value, ptr addrspace(1) %dst
  ret void
}

; CHECK-LABEL: @with_tokens(
; CHECK-NOT:   {{alloca|readfirstlane}}
; CHECK:       ret void
define amdgpu_kernel void @with_tokens(ptr addrspace(1) %out, ptr addrspace(1) %in) convergent #0 {
  %a = alloca [64 x i32], addrspace(5)
  %token = call token @llvm.experimental.convergence.entry()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) align 4 %in, i32 256, i1 false)
  %bits = load i32, ptr addrspace(1) %in
  %i = and i32 %bits, 63
  %element = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %value = load i32, ptr addrspace(5) %element
  store i32 %value, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
