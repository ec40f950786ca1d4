; The user's `-promote-alloca` leaves a function alone. The same feature beside our mark is our own
; way to keep the stock passes out, and a later run promotes the function.
; DEFINE: %{check} = FileCheck %s --implicit-check-not='= alloca' --check-prefixes
; RUN: %no_scratch %s | %{check}=CHECK
; RUN: %opt -S -passes=wavelift-claim %s -o %t.ll && FileCheck %s --check-prefix=CLAIM < %t.ll
; RUN: %opt -S -passes=wavelift-claim,wavelift-claim %s | diff - %t.ll
; RUN: %no_scratch %t.ll | %{check}=CHECK
; RUN: %opt -S -passes='default<O2>' %s | %{check}=CHECK

; The stock pass promotes these until they are claimed.
; RUN: opt -S -passes=amdgpu-promote-alloca %s | grep -c '= alloca' | grep -x 1
; RUN: opt -S -passes=amdgpu-promote-alloca %t.ll | grep -c '= alloca' | grep -x 3
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @plain(
; CLAIM:       @plain({{.*}}) [[PLAIN:#[0-9]+]]
define i32 @plain(i32 %i, i32 %x) "target-features"="+xnack" "target-cpu"="gfx90a" {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %a, align 4
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %a.i
  %first = load i32, ptr addrspace(5) %a
  ret i32 %first
}

; CHECK-LABEL: @opted_out(
; CHECK:       = alloca
; CLAIM:       @opted_out({{.*}}) [[OPTED_OUT:#[0-9]+]]
define i32 @opted_out(i32 %i, i32 %x) "target-features"="-promote-alloca,+xnack" "target-cpu"="gfx90a" {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %a, align 4
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %a.i
  %first = load i32, ptr addrspace(5) %a
  ret i32 %first
}

; CHECK-LABEL: @opted_back_in(
define i32 @opted_back_in(i32 %i, i32 %x) "target-features"="-promote-alloca,+promote-alloca" "target-cpu"="gfx90a" {
  %a = alloca [4 x i32], align 4, addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %a, align 4
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %x, ptr addrspace(5) %a.i
  %first = load i32, ptr addrspace(5) %a
  ret i32 %first
}

; CLAIM: attributes [[PLAIN]] = { "target-cpu"="gfx90a" "target-features"="+xnack,-promote-alloca" "wavelift-claimed" }
; CLAIM: attributes [[OPTED_OUT]] = { "target-cpu"="gfx90a" "target-features"="-promote-alloca,+xnack" }
