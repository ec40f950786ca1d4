; Each new instruction carries the line of the access that it replaces, in registers and in LDS.
; debugify gives the original instructions the lines 1, 2, 3 and so on.
; RUN: opt -passes=debugify -debugify-level=locations %s -o %t.bc
; RUN: %to_registers %t.bc -o %t.registers.ll && FileCheck %s --check-prefixes=CHECK,REGISTERS < %t.registers.ll
; RUN: %to_lds %t.bc -o %t.lds.ll && FileCheck %s --check-prefixes=CHECK,LDS < %t.lds.ll
; RUN: grep -h '^  [^ ]' %t.registers.ll %t.lds.ll | not grep -v -e '!dbg' -e ' = phi '
target triple = "amdgcn-amd-amdhsa"

; CHECK:     load {{.*}} ptr addrspace(1) {{.*}} !dbg [[COPY:![0-9]+]]
; REGISTERS: insertelement {{.*}} i32 %{{.*}}, i32 %{{.*}}, !dbg [[STORE:![0-9]+]]
; REGISTERS: extractelement {{.*}} i32 %{{.*}}, !dbg [[LOAD:![0-9]+]]
; LDS:       = {{.*}} i32 %i, {{.*}}!dbg [[STORE:![0-9]+]]
; LDS:       store i32 {{.*}} ptr addrspace(3) {{.*}} !dbg [[STORE]]
; LDS:       load i8, ptr addrspace(3) {{.*}} !dbg [[LOAD:![0-9]+]]
; CHECK:     ret void
; CHECK-DAG: [[COPY]] = !DILocation(line: 2,
; CHECK-DAG: [[STORE]] = !DILocation(line: 4,
; CHECK-DAG: [[LOAD]] = !DILocation(line: 6,
define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %i, i32 %j, i32 %length) #0 {
  %a = alloca [16 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %data, i32 64, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 %j, ptr addrspace(5) %a.i
  %byte = getelementptr i8, ptr addrspace(5) %a, i32 %j
  %x = load i8, ptr addrspace(5) %byte
  store i8 %x, ptr addrspace(1) %data
  call void @llvm.memcpy(ptr addrspace(1) %data, ptr addrspace(5) %a, i32 %length, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
