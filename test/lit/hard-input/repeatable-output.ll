; Output and remarks are byte-identical from run to run. The arrays tie on profit and do not all fit
; one home, so any order taken from addresses or from a hash table would show.
; DEFINE: %{run} = %opt -S -passes=wavelift-promote-alloca -wavelift-goal=no-scratch \
; DEFINE:   -amdgpu-promote-alloca-to-vector-limit=64 -pass-remarks=wavelift %s
; RUN: %{run} > %t.first 2>&1
; RUN: FileCheck %s --implicit-check-not='= alloca' < %t.first
; RUN: %{run} 2>&1 | diff %t.first -
; RUN: %{run} 2>&1 | diff %t.first -
; This makes malloc hand out addresses in another order.
; RUN: env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0 %{run} 2>&1 \
; RUN:   | diff %t.first -
; CHECK: @k.wavelift.lds =
; CHECK: phi {{i32|<[0-9]+ x i32>}} {{.*}}%then
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, <8 x i32> %words, i32 %i, i1 %which) #0 {
entry:
  %a = alloca [8 x i32], align 32, addrspace(5)
  %b = alloca [8 x i32], align 32, addrspace(5)
  %c = alloca [8 x i32], align 32, addrspace(5)
  %d = alloca [8 x i32], align 32, addrspace(5)
  %e = alloca [8 x i32], align 32, addrspace(5)
  %f = alloca [8 x i32], align 32, addrspace(5)
  store <8 x i32> %words, ptr addrspace(5) %a
  store <8 x i32> %words, ptr addrspace(5) %b
  store <8 x i32> %words, ptr addrspace(5) %c
  store <8 x i32> %words, ptr addrspace(5) %d
  store <8 x i32> %words, ptr addrspace(5) %e
  store <8 x i32> %words, ptr addrspace(5) %f
  br i1 %which, label %then, label %join
then:
  %a.i = getelementptr i32, ptr addrspace(5) %a, i32 %i
  store i32 0, ptr addrspace(5) %a.i
  %b.i = getelementptr i32, ptr addrspace(5) %b, i32 %i
  store i32 1, ptr addrspace(5) %b.i
  %c.i = getelementptr i32, ptr addrspace(5) %c, i32 %i
  store i32 2, ptr addrspace(5) %c.i
  %d.i = getelementptr i32, ptr addrspace(5) %d, i32 %i
  store i32 3, ptr addrspace(5) %d.i
  %e.i = getelementptr i32, ptr addrspace(5) %e, i32 %i
  store i32 4, ptr addrspace(5) %e.i
  %f.i = getelementptr i32, ptr addrspace(5) %f, i32 %i
  store i32 5, ptr addrspace(5) %f.i
  br label %join
join:
  %a.all = load <8 x i32>, ptr addrspace(5) %a
  store volatile <8 x i32> %a.all, ptr addrspace(1) %out
  %b.all = load <8 x i32>, ptr addrspace(5) %b
  store volatile <8 x i32> %b.all, ptr addrspace(1) %out
  %c.all = load <8 x i32>, ptr addrspace(5) %c
  store volatile <8 x i32> %c.all, ptr addrspace(1) %out
  %d.all = load <8 x i32>, ptr addrspace(5) %d
  store volatile <8 x i32> %d.all, ptr addrspace(1) %out
  %e.all = load <8 x i32>, ptr addrspace(5) %e
  store volatile <8 x i32> %e.all, ptr addrspace(1) %out
  %f.all = load <8 x i32>, ptr addrspace(5) %f
  store volatile <8 x i32> %f.all, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
