; `objectsize` answers for the alloca, from the pointer on, and not for the block of LDS.
; RUN: %to_registers %s | FileCheck %s --implicit-check-not='= alloca'
; RUN: %to_lds %s | FileCheck %s --implicit-check-not='= alloca'
target triple = "amdgcn-amd-amdhsa"

; CHECK: store volatile i32 40,
; CHECK: store volatile i32 28,
; CHECK: store volatile i32 28,
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca [10 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %out, i32 40, i1 false)
  %a.3 = getelementptr i32, ptr addrspace(5) %a, i32 3
  %whole = call i32 @llvm.objectsize.i32.p5(ptr addrspace(5) %a, i1 false, i1 true, i1 false)
  %at.most = call i32 @llvm.objectsize.i32.p5(ptr addrspace(5) %a.3, i1 false, i1 true, i1 false)
  %at.least = call i32 @llvm.objectsize.i32.p5(ptr addrspace(5) %a.3, i1 true, i1 true, i1 false)
  store volatile i32 %whole, ptr addrspace(1) %out
  store volatile i32 %at.most, ptr addrspace(1) %out
  store volatile i32 %at.least, ptr addrspace(1) %out
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %out
  ret void
}

; A size that only run time could tell is "unknown". LLVM's own answer here is invalid IR.
; CHECK: store volatile i64 0,
define amdgpu_kernel void @dynamic(ptr addrspace(1) %out, i32 %i) #0 {
  %a = alloca [10 x i32], align 4, addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %out, i32 40, i1 false)
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %flat = addrspacecast ptr addrspace(5) %a.i to ptr
  %next = getelementptr i8, ptr %flat, i64 8
  %at.least = call i64 @llvm.objectsize.i64.p0(ptr %next, i1 true, i1 true, i1 true)
  store volatile i64 %at.least, ptr addrspace(1) %out
  %x = load i32, ptr addrspace(5) %a.i
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
