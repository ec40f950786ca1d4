; A name from the user's code stays text, on a terminal and in the page.

; RUN: %compare %s --mcpu gfx942 --html %t.html | FileCheck %s --check-prefix TABLE
; TABLE: <script>alert("x")</script>\u{1b}[2J;\n 0 {{.*}} 0%

; RUN: FileCheck %s --check-prefix PAGE --implicit-check-not '<script' < %t.html
; PAGE: <b>&lt;script&gt;alert(&quot;x&quot;)&lt;&#x2f;script&gt;\u{1b}[2J;\n</b>

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @"<script>alert(\22x\22)</script>\1B[2J;\0A"(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
