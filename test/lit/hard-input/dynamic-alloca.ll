; An alloca of run-time size stays, and so does an array whose pointer meets it.
; RUN: %left_alone
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @sized_at_run_time(ptr addrspace(1) %out, i32 %count, i32 %i) #0 {
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  %a = alloca i32, i32 %count, align 4, addrspace(5)
  store i32 %count, ptr addrspace(5) %a
  %slot = getelementptr i32, ptr addrspace(5) %a, i32 %i
  %x = load i32, ptr addrspace(5) %slot
  store i32 %x, ptr addrspace(1) %out
  call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
  ret void
}

define amdgpu_kernel void @meets_a_static_one(ptr addrspace(1) %out, i32 %count, i1 %which) #0 {
  %fixed = alloca [4 x i32], align 4, addrspace(5)
  %open = alloca i32, i32 %count, align 4, addrspace(5)
  %p = select i1 %which, ptr addrspace(5) %fixed, ptr addrspace(5) %open
  store i32 %count, ptr addrspace(5) %p
  %x = load i32, ptr addrspace(5) %fixed
  store i32 %x, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "target-cpu"="gfx90a" }
