// The YAML records have the names and the fields that the manual lists, with no -Rpass flag.
// RUN: %opencl %lift -O3 -g -emit-llvm -c %s -o %t.bc -mllvm -disable-promote-alloca-to-lds \
// RUN:   -foptimization-record-file=%t.yaml -foptimization-record-passes=wavelift 2>&1 | count 0
// RUN: grep -v -- '- String:' %t.yaml | tr -s ' \n' ' ' > %t.line
// RUN: FileCheck %s < %t.line && FileCheck %s --check-prefix=FOLD < %t.line

void sink(private int *);

kernel void blur(global int *out, int i) {
  // CHECK:      --- !Passed Pass: wavelift-promote-alloca Name: Registers
  // CHECK-SAME: Line: [[#@LINE+2]], Column: 7 } Function: blur
  // CHECK-SAME: - Variable: taps - Bytes: '16' - Kernel: blur - Reason: 'LLVM''s own
  int taps[4] = {out[0], out[1], out[2], out[3]};

  // FOLD:      --- !Passed Pass: wavelift-uniform-intrinsic-combine Name: UniformValue
  // FOLD-SAME: Line: [[#@LINE+1]], {{[^!]*}} - Intrinsic: llvm.amdgcn.readlane ...
  i = __builtin_amdgcn_readlane(out[i], 0);

  // CHECK-SAME: --- !Missed Pass: wavelift-promote-alloca Name: PassedToCall
  // CHECK-SAME: Line: [[#@LINE+3]], Column: 7 } Function: blur
  // CHECK-SAME: - Variable: window - Bytes: '80' - Kernel: blur - Reason: 'it is passed to ''sink''
  // CHECK-SAME: - Use: '{{[^']*}}records.cl:[[#@LINE+2]]:3' - Help: define it
  int window[20];
  sink(window);
  *out = taps[i] * window[i];
}

// CHECK-SAME: --- !Analysis Pass: wavelift-promote-alloca Name: Pressure
// CHECK-SAME: - Kernel: blur - Registers: '{{[0-9]+}}' - Waves: '{{[1-8]}}' - Goal: speed ...
