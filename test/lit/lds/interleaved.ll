; A row holds one dword of every lane, so lanes never meet in a bank. With a required size the
; dispatch packet and the unused dimensions are not read.
; RUN: %to_lds %s -o %t.ll
; RUN: %same_as %s %t.ll
; RUN: opt -S -passes='instcombine<no-verify-fixpoint>' %t.ll \
; RUN:   | FileCheck %s --implicit-check-not=dispatch.ptr --implicit-check-not=workitem.id.y
target triple = "amdgcn-amd-amdhsa"

; CHECK:     @k.wavelift.lds = internal unnamed_addr addrspace(3) global [512 x i32]
; CHECK:     [[LANE:%.*]] = call i32 @llvm.amdgcn.workitem.id.x()
; CHECK:     [[COLUMN:%.*]] = shl {{.*}}i32 [[LANE]], 2
; CHECK:     [[OWN:%.*]] = getelementptr {{.*}}i8, ptr addrspace(3) @k.wavelift.lds, i32 [[COLUMN]]
; CHECK-DAG: getelementptr {{.*}}i8, ptr addrspace(3) [[OWN]], i32 256
; CHECK-DAG: getelementptr {{.*}}i8, ptr addrspace(3) [[OWN]], i32 1792
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 !reqd_work_group_size !0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
!0 = !{i32 64, i32 1, i32 1}
