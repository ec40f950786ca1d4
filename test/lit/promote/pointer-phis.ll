; A phi of pointers is a phi of offsets, however many inputs and objects it has.
; RUN: %promoted_right
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @four_inputs_two_arrays(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [6 x i32], align 4, addrspace(5)
  %b = alloca [3 x i64], align 8, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 24, i1 false)
  store [3 x i64] [i64 -1, i64 2, i64 -3], ptr addrspace(5) %b
  %a.4 = getelementptr i32, ptr addrspace(5) %a, i32 4
  %b.1 = getelementptr i64, ptr addrspace(5) %b, i32 1
  %case = and i32 %lane, 3
  switch i32 %case, label %join [ i32 0, label %zero
                                  i32 1, label %one
                                  i32 2, label %two ]
zero:
  br label %join
one:
  br label %join
two:
  br label %join
join:
  %p = phi ptr addrspace(5) [ %a, %entry ], [ %a.4, %zero ], [ %b, %one ], [ %b.1, %two ]
  %i = and i32 %own, 1
  %p.i = getelementptr i32, ptr addrspace(5) %p, i32 %i
  %x = load i32, ptr addrspace(5) %p.i
  store i32 %x, ptr addrspace(5) %a.4
  store i32 %lane, ptr addrspace(5) %p
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %a, i32 24, i1 false)
  ret void
}

define amdgpu_kernel void @swapped_each_round(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) #0 {
entry:
  %a = alloca [4 x i32], align 4, addrspace(5)
  %b = alloca [4 x i32], align 4, addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %src = getelementptr [16 x i32], ptr addrspace(1) %in, i32 %lane
  %dst = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %lane
  %own = load i32, ptr addrspace(1) %src
  call void @llvm.memcpy(ptr addrspace(5) %a, ptr addrspace(1) %src, i32 16, i1 false)
  call void @llvm.memset(ptr addrspace(5) %b, i8 0, i32 16, i1 false)
  %last = and i32 %own, 3
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = phi ptr addrspace(5) [ %a, %entry ], [ %to, %loop ]
  %to = phi ptr addrspace(5) [ %b, %entry ], [ %from, %loop ]
  %x = load i32, ptr addrspace(5) %from
  %y = add i32 %x, %lane
  %to.round = getelementptr i32, ptr addrspace(5) %to, i32 %round
  store i32 %y, ptr addrspace(5) %to.round
  %next = add i32 %round, 1
  %more = icmp ult i32 %round, %last
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.memcpy(ptr addrspace(1) %dst, ptr addrspace(5) %to, i32 16, i1 false)
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
