; Neighbouring accesses share their address or their comparisons.
; RUN: %to_lds %s | llc -mcpu=gfx942 | FileCheck %s --check-prefix=LDS
; RUN: %to_registers %s | llc -mcpu=gfx942 | FileCheck %s --check-prefix=REGISTERS
; RUN: %same_values
target triple = "amdgcn-amd-amdhsa"

; That the index is odd narrows each load to three slots, but must not cost a mask.
; LDS-LABEL: odd_and_next:
; LDS-NOT:   v_and_b32_e32 {{.*}}0xff
; LDS:       ds_read2st64_b32
define amdgpu_kernel void @odd_and_next(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 !reqd_work_group_size !0 {
  %a = alloca [7 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 28, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dst = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %parent = urem i32 %lane, 3
  %a.parent = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %parent
  store i32 %lane, ptr addrspace(5) %a.parent
  %twice = shl i32 %parent, 1
  %left = or i32 %twice, 1
  %right = add i32 %left, 1
  %a.left = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %left
  %a.right = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %right
  %x = load i32, ptr addrspace(5) %a.left
  %y = load i32, ptr addrspace(5) %a.right
  %difference = sub i32 %x, %y
  store i32 %difference, ptr addrspace(1) %dst
  ret void
}

; REGISTERS-LABEL:   update:
; REGISTERS-COUNT-8: v_cmp_
; REGISTERS-NOT:     v_cmp_
define amdgpu_kernel void @update(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 !reqd_work_group_size !0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %in, i32 32, i1 false)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %dst = getelementptr [8 x i32], ptr addrspace(1) %out, i32 %lane
  %i = and i32 %lane, 7
  %a.i = getelementptr inbounds i32, ptr addrspace(5) %a, i32 %i
  %old = load i32, ptr addrspace(5) %a.i
  %new = mul i32 %old, %old
  store i32 %new, ptr addrspace(5) %a.i
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx942" }
!0 = !{i32 64, i32 1, i32 1}
