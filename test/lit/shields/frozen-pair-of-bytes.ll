; A poison byte does not spoil its neighbour on the way to a scalar register.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) "target-cpu"="gfx1100" {
  %a = alloca [2 x i32], addrspace(5)
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %w = load i32, ptr addrspace(1) %in
  store <2 x i32> <i32 1, i32 2>, ptr addrspace(5) %a, align 4
  %b = and i32 %x, 1
  %p = getelementptr i32, ptr addrspace(5) %a, i32 %b
  %l = load i32, ptr addrspace(5) %p
  %first = trunc i32 %w to i8
  %bytes = insertelement <2 x i8> poison, i8 %first, i32 0
  %s = call <2 x i8> @llvm.umin(<2 x i8> %bytes, <2 x i8> <i8 99, i8 99>)
  %f = freeze <2 x i8> %s
  %e = extractelement <2 x i8> %f, i32 0
  %z = zext i8 %e to i32
  %r = add i32 %z, %l
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %r, ptr addrspace(1) %to
  ret void
}
