; None of these calls may fold.
; RUN: %fold %s -o %t.ll
; RUN: opt -S %s | diff - %t.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @divergent_value(ptr addrspace(1) %out, i32 %n) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %read = call i32 @llvm.amdgcn.readlane(i32 %lane, i32 %n)
  %most = call i32 @llvm.amdgcn.wave.reduce.umax(i32 %lane, i32 0)
  %odd = trunc i32 %lane to i1
  %votes = call i64 @llvm.amdgcn.ballot(i1 %odd)
  %any = icmp ne i64 %votes, 0
  ret void
}

; Users rely on this to pin a value to a scalar register.
define amdgpu_kernel void @first_lane(i32 %x) #0 {
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  ret void
}

; Only a kernel's arguments, and those marked `inreg`, are uniform.
define i32 @argument_of_a_function(i32 %x) #0 {
  %read = call i32 @llvm.amdgcn.readlane(i32 %x, i32 0)
  ret i32 %read
}

; Which lanes are active decides these.
define amdgpu_kernel void @mask_itself(i1 %c) #0 {
  %votes = call i64 @llvm.amdgcn.ballot(i1 %c)
  %all.64 = icmp eq i64 %votes, -1
  %positive = icmp sgt i64 %votes, 0
  %lower = call i32 @llvm.amdgcn.ballot(i1 %c)
  %any.lower = icmp ne i32 %lower, 0
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
