; Refusals that only IR can state have their names too. Without debug information, a variable goes
; by its name in the IR.
; RUN: %no_scratch -pass-remarks-missed=wavelift -pass-remarks-output=%t.yaml -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=remark:
; RUN: FileCheck %s --check-prefix=YAML --implicit-check-not=Name: < %t.yaml
target triple = "amdgcn-amd-amdhsa"

; CHECK: remark: {{.*}} 'a' in function 'dynamic' stays in scratch: it is allocated at run time; give it a constant or bounded size
; YAML:  Name: Dynamic
define void @dynamic(i32 %n) #0 {
  %a = alloca i32, i32 %n, align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %a
  ret void
}

; CHECK: remark: {{.*}} a local variable (4 bytes) in function 'atomic' stays in scratch: it is accessed atomically; use plain
; YAML:  Name: Atomic
define i32 @atomic() #0 {
  %1 = alloca i32, align 4, addrspace(5)
  %old = atomicrmw add ptr addrspace(5) %1, i32 1 monotonic
  ret i32 %old
}

; CHECK: remark: {{.*}} 'volatile_fill' stays in scratch: a volatile access to it is a copy{{.*}}; remove 'volatile'
; YAML:  Name: Volatile
define void @volatile_fill() #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void @llvm.memset(ptr addrspace(5) %a, i8 0, i32 32, i1 true)
  ret void
}

; CHECK: remark: {{.*}} 'assembly' stays in scratch: it is passed to inline assembly; pass the values it needs
; YAML:  Name: PassedToCall
define void @assembly() #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void asm sideeffect "", "v"(ptr addrspace(5) %a)
  ret void
}

; CHECK: remark: {{.*}} 'indirect' stays in scratch: it is passed to a function pointer; pass the values it needs
; YAML:  Name: PassedToCall
define void @indirect(ptr %callee) #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  call void %callee(ptr addrspace(5) %a)
  ret void
}

; CHECK: remark: {{.*}} 'returned' stays in scratch: its address has a use that is not a load, a store or address arithmetic
; YAML:  Name: UnsupportedUse
define ptr addrspace(5) @returned() #0 {
  %a = alloca [8 x i32], align 4, addrspace(5)
  ret ptr addrspace(5) %a
}

attributes #0 = { "target-cpu"="gfx90a" }
