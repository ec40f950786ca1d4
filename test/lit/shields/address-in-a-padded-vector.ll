; An address in the frame goes into a vector of 13, whose last three registers are undefined.
; RUN: %shield %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 32 --kernel fixed
; RUN: %emulator check %s %t.hsaco --shape 32 --kernel variable
; RUN: %if llvm-22 %{ %shield %skip=frame-vector %s | not llc -mcpu=gfx1100 -o /dev/null 2>&1 | FileCheck %s %}
; CHECK-COUNT-2: error: Illegal instruction detected
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @fixed(ptr addrspace(1) %out, ptr addrspace(1) %in) "target-cpu"="gfx1100" {
  %cells = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr addrspace(5) %cells, align 4
  store i32 0, ptr addrspace(1) %to
  %cell = getelementptr i32, ptr addrspace(5) %cells, i32 2
  %table = insertelement <13 x ptr addrspace(5)> zeroinitializer, ptr addrspace(5) %cell, i32 0
  %word = load i32, ptr addrspace(1) %in
  %slot = and i32 %word, 7
  %written = insertelement <13 x ptr addrspace(5)> %table, ptr addrspace(5) %cells, i32 %slot
  %first = extractelement <13 x ptr addrspace(5)> %written, i32 0
  %value = load i32, ptr addrspace(5) %first
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define amdgpu_kernel void @variable(ptr addrspace(1) %out, ptr addrspace(1) %in) "target-cpu"="gfx1100" {
  %cells = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store <4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr addrspace(5) %cells, align 4
  store i32 0, ptr addrspace(1) %to
  %low = and i32 %lane, 12
  %cell = getelementptr i8, ptr addrspace(5) %cells, i32 %low
  %table = insertelement <13 x ptr addrspace(5)> zeroinitializer, ptr addrspace(5) %cell, i32 0
  %word = load i32, ptr addrspace(1) %in
  %slot = and i32 %word, 7
  %written = insertelement <13 x ptr addrspace(5)> %table, ptr addrspace(5) %cells, i32 %slot
  %first = extractelement <13 x ptr addrspace(5)> %written, i32 0
  %value = load i32, ptr addrspace(5) %first
  %sum = add i32 %value, %low
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
