; The user's `-promote-alloca` leaves a function alone. The same feature beside our mark is our own
; way to keep the stock passes out, and a later run promotes the function.
; DEFINE: %{check} = FileCheck %s --implicit-check-not='= alloca' --check-prefixes
; RUN: %no_scratch %s | %{check}=CHECK
; LLVM 23 has no such feature, so there a claim is only the mark.
; RUN: %opt -S -passes=wavelift-claim %s -o %t.ll && FileCheck %s --check-prefix=CLAIM < %t.ll \
; RUN:   %if llvm-from-23 %{ -DOFF= %} %else %{ -DOFF=,-promote-alloca %}
; RUN: %opt -S -passes=wavelift-claim,wavelift-claim %s | diff - %t.ll
; RUN: %no_scratch %t.ll | %{check}=CHECK
; From 23, LLVM's own pass takes the function that opts out.
; RUN: %if !llvm-from-23 %{ %opt -S -passes='default<O2>' %s | %{check}=CHECK %}

; The stock pass promotes these until they are claimed. From 23, only the plugin can then stop it.
; DEFINE: %{left} = -S -passes=amdgpu-promote-alloca | grep -c '= alloca' | grep -x
; RUN: %if llvm-from-23 %{ opt -S -passes=amdgpu-promote-alloca %s | not grep '= alloca' %} \
; RUN:   %else %{ opt %s %{left} 1 %}
; RUN: %if llvm-from-23 %{ %opt %t.ll %{left} 2 %} %else %{ opt %t.ll %{left} 3 %}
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

; CLAIM: attributes [[PLAIN]] = { "target-cpu"="gfx90a" "target-features"="+xnack[[OFF]]" "wavelift-claimed" }
; CLAIM: attributes [[OPTED_OUT]] = { "target-cpu"="gfx90a" "target-features"="-promote-alloca,+xnack" }
