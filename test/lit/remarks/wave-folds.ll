; Each fold is reported once, and so is the erasure of a ballot that a fold leaves unused.
; Older versions have no wave.shuffle.
; REQUIRES: llvm-from-22
; RUN: %fold -pass-remarks=wavelift -pass-remarks-output=%t.yaml -disable-output %s 2>&1 | FileCheck %s
; RUN: FileCheck %s --check-prefix=YAML --implicit-check-not=Name: < %t.yaml
target triple = "amdgcn-amd-amdhsa"

; CHECK:      k.cl:2:0: llvm.amdgcn.readlane of a uniform value is that value
; CHECK-NEXT: k.cl:3:0: llvm.amdgcn.wave.shuffle from a uniform lane is a readlane
; CHECK-NEXT: k.cl:4:0: llvm.amdgcn.wave.reduce.add of a uniform value follows from the number of active lanes
; CHECK-NEXT: k.cl:6:0: llvm.amdgcn.ballot of a uniform condition compares as that condition
; CHECK-NEXT: k.cl:5:0: llvm.amdgcn.ballot is not used, and is erased
; CHECK-NOT:  remark
; YAML: Name: UniformValue
; YAML: Name: UniformLane
; YAML: Name: UniformReduction
; YAML: Name: UniformVote
; YAML: Name: UnusedBallot
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x, i1 %c) #0 !dbg !3 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %read = call i32 @llvm.amdgcn.readlane(i32 %x, i32 0), !dbg !DILocation(line: 2, scope: !3)
  %moved = call i32 @llvm.amdgcn.wave.shuffle(i32 %lane, i32 %x), !dbg !DILocation(line: 3, scope: !3)
  %sum = call i32 @llvm.amdgcn.wave.reduce.add(i32 %read, i32 0), !dbg !DILocation(line: 4, scope: !3)
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c), !dbg !DILocation(line: 5, scope: !3)
  %any = icmp ne i64 %votes, 0, !dbg !DILocation(line: 6, scope: !3)
  %kept = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %lane, i32 0), !dbg !DILocation(line: 7, scope: !3)
  %chosen = select i1 %any, i32 %moved, i32 %sum
  store i32 %chosen, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "target-cpu"="gfx90a" }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k.cl", directory: "")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
