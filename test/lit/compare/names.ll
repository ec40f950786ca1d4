; A name from the user's code stays text, on a terminal and in the page.

; RUN: %compare %s --mcpu gfx942 --html %t.html -- -fno-discard-value-names \
; RUN:   | FileCheck %s --check-prefix TABLE
; TABLE: <script>alert("x")</script>\u{1b}[2J;\n {{[0-9]+}} {{.*}} 0%

; RUN: FileCheck %s --check-prefix PAGE --implicit-check-not '<script' < %t.html
; PAGE: <b>&lt;script&gt;alert(&quot;x&quot;)&lt;&#x2f;script&gt;\u{1b}[2J;\n</b>
; PAGE: missed</span> &#x27;&lt;script&gt;\u{202e}array&#x27;

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @"<script>alert(\22x\22)</script>\1B[2J;\0A"(ptr addrspace(1) %out) {
  %"<script>\E2\80\AEarray" = alloca [4 x i32], addrspace(5)
  store ptr addrspace(5) %"<script>\E2\80\AEarray", ptr addrspace(1) %out
  ret void
}
