; Of two goals on one function, the later in the table wins. An entry of another table is not ours.
; RUN: %opt -S -passes=wavelift-claim %s | FileCheck %s
target triple = "amdgcn-amd-amdhsa"

%entry = type { ptr, ptr, ptr, i32 }
@speed = private constant [20 x i8] c"wavelift-goal=speed\00"
@none = private constant [25 x i8] c"wavelift-goal=no-scratch\00"
@lookalike = constant [2 x %entry] [
  %entry { ptr @a, ptr @none, ptr null, i32 2 }, %entry { ptr @c, ptr @none, ptr null, i32 5 }]
@llvm.global.annotations = appending global [4 x %entry] [
  %entry { ptr @a, ptr @speed, ptr null, i32 1 }, %entry { ptr @a, ptr @none, ptr null, i32 2 },
  %entry { ptr @b, ptr @none, ptr null, i32 3 }, %entry { ptr @b, ptr @speed, ptr null, i32 4 }]

; CHECK: @a() [[A:#[0-9]+]]
; CHECK: @b() [[B:#[0-9]+]]
; CHECK: @c() [[C:#[0-9]+]]
define void @a() { ret void }
define void @b() { ret void }
define void @c() { ret void }

; CHECK: attributes [[A]] = {{.*}} "wavelift-goal"="no-scratch"
; CHECK: attributes [[B]] = {{.*}} "wavelift-goal"="speed"
; CHECK: attributes [[C]] = {{.*}} "wavelift-claimed"="no-features" }
