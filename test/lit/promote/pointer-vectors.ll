; A vector of pointers into an object is taken apart, through GEPs, shuffles, selects and loops.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, i32 }

define amdgpu_kernel void @fields(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
  %a = alloca [4 x %pair], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %bits = load <2 x i32>, ptr addrspace(1) %src, align 4
  %indices = and <2 x i32> %bits, splat (i32 3)
  %seconds = getelementptr inbounds %pair, ptr addrspace(5) %a, <2 x i32> %indices, <2 x i32> splat (i32 1)
  %swapped = shufflevector <2 x ptr addrspace(5)> %seconds, <2 x ptr addrspace(5)> poison, <3 x i32> <i32 1, i32 0, i32 poison>
  %with.start = insertelement <3 x ptr addrspace(5)> %swapped, ptr addrspace(5) %a, i32 2
  %which = urem i32 %lane, 3
  %picked = extractelement <3 x ptr addrspace(5)> %with.start, i32 %which
  store i32 %lane, ptr addrspace(5) %picked
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  ret void
}

define amdgpu_kernel void @walk(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [8 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 32, i1 false)
  %ends = getelementptr i32, ptr addrspace(5) %a, <2 x i32> <i32 0, i32 7>
  br label %loop
loop:
  %both = phi <2 x ptr addrspace(5)> [ %ends, %entry ], [ %inwards, %loop ]
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = extractelement <2 x ptr addrspace(5)> %both, i32 0
  %right = extractelement <2 x ptr addrspace(5)> %both, i32 1
  %value = load i32, ptr addrspace(5) %left
  store i32 %value, ptr addrspace(5) %right
  %inwards = getelementptr i32, <2 x ptr addrspace(5)> %both, <2 x i32> <i32 1, i32 -1>
  %next = add i32 %trip, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %low = trunc i32 %lane to i2
  %keep = bitcast i2 %low to <2 x i1>
  %some = select <2 x i1> %keep, <2 x ptr addrspace(5)> %inwards, <2 x ptr addrspace(5)> %ends
  %at.end = icmp eq <2 x ptr addrspace(5)> %some, %ends
  %flags = zext <2 x i1> %at.end to <2 x i32>
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 32, i1 false)
  %dst.8 = getelementptr i32, ptr addrspace(1) %dst, i32 8
  store <2 x i32> %flags, ptr addrspace(1) %dst.8, align 4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
