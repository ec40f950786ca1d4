; Each byte only ever receives one constant, from a store or a copy, on any path and more than once.
; RUN: %same_values
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.speed.ll
; RUN: FileCheck %s --check-prefix=REGISTERS --implicit-check-not='= alloca' < %t.vector.ll
; RUN: llc -verify-machineinstrs %t.speed.ll -o - | FileCheck %s --check-prefix=ASM
target triple = "amdgcn-amd-amdhsa"

@primes = addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]

; CHECK:         @k.wavelift.table = {{.*}}addrspace(4) constant [8 x i32] [i32 2, i32 3, i32 5, i32 7, i32 -1, i32 -1, i32 1065353216, i32 131073]
; CHECK:         load i32, ptr addrspace(4)
; REGISTERS-NOT: wavelift.table
; ASM:           ScratchSize: 0
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(4) @primes, i32 16, i1 false)
  %a.4 = getelementptr i32, ptr addrspace(5) %a, i32 4
  %a.6 = getelementptr i32, ptr addrspace(5) %a, i32 6
  %a.7 = getelementptr i32, ptr addrspace(5) %a, i32 7
  call void @llvm.memset(ptr addrspace(5) %a.4, i8 -1, i32 8, i1 false)
  store float 1.0, ptr addrspace(5) %a.6
  store <2 x i16> <i16 1, i16 2>, ptr addrspace(5) %a.7
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %again, label %read
again:
  store i32 2, ptr addrspace(5) %a
  br label %read
read:
  %i = and i32 %own, 7
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %dst
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
