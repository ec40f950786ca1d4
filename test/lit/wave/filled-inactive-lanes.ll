; Lane 63 is inactive, so reading it gives the filler, not the uniform value of the active lanes.
; RUN: %opt -passes='default<O3>' -wavelift-skip-shield=reduction-scc %s -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK%if !llvm-from-23 %{,FOLDED%}
; CHECK-LABEL: @k(
; CHECK:       %last = {{.*}}@llvm.amdgcn.readlane.i32(i32 %filled, i32 63)
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = mul i32 %lane, 16
  %src = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %row
  %dst = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %row
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  %takes = icmp ult i32 %lane, 32
  br i1 %takes, label %read, label %done

read:
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %same, i32 74565)
  %last = call i32 @llvm.amdgcn.readlane.i32(i32 %filled, i32 63)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %last)
  store i32 %result, ptr addrspace(1) %dst
  br label %done

done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }

; CHECK-LABEL: @derived(
; CHECK:       %most = {{.*}}@llvm.amdgcn.wave.reduce.umax.i32(i32 %raised,
; FOLDED:      store i32 %result,
define amdgpu_kernel void @derived(ptr addrspace(1) %out, i32 %same) #0 {
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %same, i32 74565)
  %raised = add i32 %filled, 1
  %most = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %raised, i32 0)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %most)
  %again = call i32 @llvm.amdgcn.readlane.i32(i32 %result, i32 1)
  store i32 %again, ptr addrspace(1) %out
  ret void
}
