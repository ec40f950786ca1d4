; When a copy spans scratch and another home, the part in scratch is read in dwords, unless one of
; its bytes may be poison while its neighbours are not.
; RUN: %opt -S -passes=wavelift-promote-alloca-to-vector -amdgpu-promote-alloca-to-vector-limit=4 %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %same_as %s %t.ll
target triple = "amdgcn-amd-amdhsa"

%record = type { i32, [3 x i32] }

; CHECK-LABEL: @words(
; CHECK:       load <3 x i32>, ptr addrspace(5)
define amdgpu_kernel void @words(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca %record, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr %record, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr %record, ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 16, i1 false)
  %i = urem i32 %lane, 3
  %element = getelementptr inbounds %record, ptr addrspace(5) %a, i32 0, i32 1, i32 %i
  store i32 %lane, ptr addrspace(5) %element
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 16, i1 false)
  ret void
}

; CHECK-LABEL: @poison_byte(
; CHECK:       load <12 x i8>, ptr addrspace(5)
define amdgpu_kernel void @poison_byte(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
  %a = alloca %record, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr %record, ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr %record, ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) align 4 %a, ptr addrspace(1) align 4 %src, i32 16, i1 false)
  %i = urem i32 %lane, 3
  %element = getelementptr inbounds %record, ptr addrspace(5) %a, i32 0, i32 1, i32 %i
  store <4 x i8> <i8 1, i8 poison, i8 3, i8 4>, ptr addrspace(5) %element
  call void @llvm.memcpy(ptr addrspace(1) align 4 %dst, ptr addrspace(5) align 4 %a, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
