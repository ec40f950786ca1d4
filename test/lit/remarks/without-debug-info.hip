// Without -g a remark still has a line, the size and the kernel, by its name in the source.
// RUN: %hip %lift -O3 --cuda-device-only -emit-llvm -c %s -o %t.bc -Rpass=wavelift -Rpass-missed=wavelift \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=remark:

__attribute__((device)) void sink(int *);

namespace image {
__attribute__((global)) void blur(int *out, int i) {
  // CHECK: without-debug-info.hip:[[#@LINE+1]]:{{[0-9]+}}: remark: a local variable (16 bytes) in kernel 'image::blur{{.*}}' moves to
  int taps[4] = {out[0], out[1], out[2], out[3]};
  // CHECK: without-debug-info.hip:[[#@LINE+2]]:{{[0-9]+}}: remark: a local variable (80 bytes) in kernel 'image::blur{{.*}}' stays in scratch:
  // CHECK-SAME: it is passed to 'sink{{.*}}without-debug-info.hip:[[#@LINE+2]]:3)
  int window[20];
  sink(window);
  *out = taps[i] * window[i];
}
} // namespace image
