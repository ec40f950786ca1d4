; A lane writes its own value over a uniform one, in a dword that another block has made.
; RUN: %shield %s | llc -mcpu=gfx1100 -filetype=obj -o %t.o && ld.lld -shared %t.o -o %t.hsaco
; RUN: %emulator check %s %t.hsaco --shape 32 --seeds 4
; RUN: %if llvm-22 %{ %shield %skip=half-write %s -o %t.bare.ll && %fails llc -mcpu=gfx1100 %t.bare.ll -o /dev/null %}
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) "target-cpu"="gfx1100" {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %word = load i32, ptr addrspace(1) %in, align 4
  %same = trunc i32 %word to i16
  %number = trunc i32 %lane to i16
  %one = insertelement <8 x i16> zeroinitializer, i16 %number, i32 0
  %two = insertelement <8 x i16> %one, i16 %same, i32 4
  %skips = icmp slt i32 %word, 0
  br i1 %skips, label %join, label %write

write:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %lane
  %loaded = load i32, ptr addrspace(1) %from
  %own = trunc i32 %loaded to i16
  %three = insertelement <8 x i16> %two, i16 %own, i32 4
  br label %join

join:
  %vector = phi <8 x i16> [ %two, %entry ], [ %three, %write ]
  %index = and i32 %lane, 7
  %element = extractelement <8 x i16> %vector, i32 %index
  %wide = zext i16 %element to i32
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %wide, ptr addrspace(1) %to
  ret void
}
