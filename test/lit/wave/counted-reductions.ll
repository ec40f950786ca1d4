; Add, sub and xor of a uniform value follow from the number of active lanes, in either wave size.
; Older versions have no sum over the wave.
; REQUIRES: llvm-from-21
; RUN: %fold -mcpu=gfx90a %s -o %t.64.ll && opt -mcpu=gfx90a %s -o %t.64.bc
; RUN: %fold -mcpu=gfx1100 %s -o %t.32.ll && opt -mcpu=gfx1100 %s -o %t.32.bc
; RUN: FileCheck %s -DBITS=64 --implicit-check-not='call {{.*}}reduce' < %t.64.ll
; RUN: FileCheck %s -DBITS=32 --implicit-check-not='call {{.*}}reduce' < %t.32.ll
; RUN: %difftest compare %t.64.bc %t.64.ll
; RUN: %difftest compare %t.32.bc %t.32.ll
target triple = "amdgcn-amd-amdhsa"

; CHECK: some:
; CHECK: call i[[BITS]] @llvm.amdgcn.ballot.i[[BITS]](i1 true)
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  %same = load i32, ptr addrspace(1) %in
  %active = icmp ugt i32 %own, %same
  br i1 %active, label %some, label %exit
some:
  %wide = sext i32 %same to i64
  %sum = call i64 @llvm.amdgcn.wave.reduce.add(i64 %wide, i32 0)
  %difference = call i32 @llvm.amdgcn.wave.reduce.sub(i32 %same, i32 0)
  %parity = call i32 @llvm.amdgcn.wave.reduce.xor(i32 %same, i32 0)
  %dst.2 = getelementptr i32, ptr addrspace(1) %dst, i32 2
  %dst.3 = getelementptr i32, ptr addrspace(1) %dst, i32 3
  store i64 %sum, ptr addrspace(1) %dst
  store i32 %difference, ptr addrspace(1) %dst.2
  store i32 %parity, ptr addrspace(1) %dst.3
  br label %exit
exit:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" }
