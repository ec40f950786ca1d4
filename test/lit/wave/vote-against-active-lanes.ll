; A ballot folds against `ballot(true)` only if both run with the same active lanes.
; RUN: %fold %s | FileCheck %s
target triple = "amdgcn-amd-amdpal"

declare void @opaque()

; CHECK-LABEL: @together(
; CHECK-NEXT:  store i32 0,
; CHECK-NEXT:  ret i1 %c
define i1 @together(ptr addrspace(1) %out, i1 inreg %c) #0 {
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  store i32 0, ptr addrspace(1) %out
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %all = icmp eq i64 %active, %votes
  ret i1 %all
}

; CHECK-LABEL: @across_blocks(
; CHECK:       %all = icmp eq i64 %votes, %active
define i1 @across_blocks(i1 inreg %c, i1 %divergent) #0 {
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  br i1 %divergent, label %some, label %others
some:
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %all = icmp eq i64 %votes, %active
  ret i1 %all
others:
  ret i1 false
}

; CHECK-LABEL: @across_a_kill(
; CHECK:       %all = icmp eq i64 %votes, %active
define i1 @across_a_kill(i1 inreg %c, i1 %divergent) #0 {
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  call void @llvm.amdgcn.kill(i1 %divergent)
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %all = icmp eq i64 %votes, %active
  ret i1 %all
}

; CHECK-LABEL: @across_a_demote(
; CHECK:       %all = icmp eq i64 %votes, %active
define i1 @across_a_demote(i1 inreg %c, i1 %divergent) #0 {
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  call void @llvm.amdgcn.wqm.demote(i1 %divergent)
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  %all = icmp eq i64 %votes, %active
  ret i1 %all
}

; CHECK-LABEL: @across_a_call(
; CHECK:       %all = icmp eq i64 %votes, %active
define i1 @across_a_call(i1 inreg %c) #0 {
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  call void @opaque()
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %all = icmp eq i64 %votes, %active
  ret i1 %all
}

; CHECK-LABEL: @across_a_write_to_exec(
; CHECK:       %all = icmp eq i64 %votes, %active
define i1 @across_a_write_to_exec(i1 inreg %c, i64 inreg %mask) #0 {
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  call void @llvm.write_register.i64(metadata !{!"exec"}, i64 %mask)
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %all = icmp eq i64 %votes, %active
  ret i1 %all
}

; CHECK-LABEL: @under_two_tokens(
; CHECK:       %all = icmp eq i64 %votes, %active
define i1 @under_two_tokens(i1 inreg %c) convergent #0 {
  %entry = call token @llvm.experimental.convergence.entry()
  %active = call i64 @llvm.amdgcn.ballot(i1 true) [ "convergencectrl"(token %entry) ]
  %anchor = call token @llvm.experimental.convergence.anchor()
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c) [ "convergencectrl"(token %anchor) ]
  %all = icmp eq i64 %votes, %active
  ret i1 %all
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
