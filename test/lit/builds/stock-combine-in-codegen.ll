; Stock LLVM's wave combine runs again in code generation, where it wrongly drops a vote after a
; divergent loop exit. A process that has not loaded the plugin must be told to leave it out.

; Older versions have no such pass.
; REQUIRES: llvm-from-22
; DEFINE: %{off} = -amdgpu-enable-uniform-intrinsic-combine=0
; DEFINE: %{read} = llvm-objdump -d %t | FileCheck %s

; With the plugin's own folds off, both votes reach the code generator.
; RUN: %opt -passes='default<O3>' %{off} %s -o %t.bc

; RUN: llc -mcpu=gfx942 -filetype=obj %t.bc -o %t && %{read} --check-prefixes=CHECK,WRONG
; RUN: llc -mcpu=gfx942 -filetype=obj %t.bc -o %t %{off} && %{read} --check-prefixes=CHECK,RIGHT

; RUN: ld.lld -plugin-opt=mcpu=gfx942 -shared %t.bc -o %t && %{read} --check-prefixes=CHECK,WRONG
; RUN: ld.lld -plugin-opt=mcpu=gfx942 -shared %t.bc -o %t -mllvm=%{off} && %{read} --check-prefixes=CHECK,RIGHT

; With the plugin loaded, no flag is needed.
; RUN: ld.lld -plugin-opt=mcpu=gfx942 -shared %t.bc -o %t --load-pass-plugin=%plugin && %{read} --check-prefixes=CHECK,RIGHT
; RUN: %clang --target=amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O3 -fpass-plugin=%plugin %s -o %t
; RUN: %{read} --check-prefixes=CHECK,RIGHT

; CHECK-LABEL: <last_vote>:
; CHECK: s_cbranch_exec
; WRONG-NOT: s_cmp_{{eq|lg}}_u64
; RIGHT: s_cmp_{{eq|lg}}_u64
; CHECK: global_store_dword

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @last_vote(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %trip
  %seen = load i32, ptr addrspace(1) %from
  %odd = trunc i32 %seen to i1
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %even = icmp eq i64 %votes, 0
  %next = add i32 %trip, 1
  %stop = icmp uge i32 %seen, %lane
  %leave = and i1 %stop, %even
  %late = icmp ugt i32 %next, %lane
  %done = or i1 %leave, %late
  br i1 %done, label %exit, label %loop
exit:
  %left.even = call i64 @llvm.amdgcn.ballot.i64(i1 %even)
  %anyone = icmp ne i64 %left.even, 0
  %result = select i1 %anyone, i32 %lane, i32 %next
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %result, ptr addrspace(1) %to
  ret void
}

attributes #0 = { "target-cpu"="gfx942" }
