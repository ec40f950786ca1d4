; Erasing a ballot is a change: it is reported, uniformity is dropped, and CFG analyses stay.
; RUN: %fold -pass-remarks=wavelift %s 2>%t.remarks | FileCheck %s --implicit-check-not='call i64'
; RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
; RUN: %opt -disable-output -debug-pass-manager %s \
; RUN:   -passes='require<uniformity>,wavelift-uniform-intrinsic-combine' 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ANALYSES --implicit-check-not='Invalidating analysis: Dom'
target triple = "amdgcn-amd-amdhsa"

; CHECK:    ret void
; REMARK:   remark: {{.*}}ballot
; ANALYSES: Invalidating analysis: UniformityInfoAnalysis
define amdgpu_kernel void @k(i1 %condition) "target-cpu"="gfx90a" {
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %condition)
  ret void
}
