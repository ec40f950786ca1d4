// The bound is given in the link, if only that shows the whole kernel. Relocatable device code adds a
// hash to a static kernel's symbol, which the file does not have.
// RUN: %launches %s -o %t.json -- %mini-hip -fgpu-rdc
// RUN: %device %mini-hip -fgpu-rdc %option -wavelift-launches=%t.json -Rpass-missed=wavelift \
// RUN:   -emit-llvm -c %s -o %t.kernel.bc 2>&1 | FileCheck %s --check-prefix=COMPILE
// RUN: %device -fgpu-rdc -DCALLEE -emit-llvm -c %s -o %t.callee.bc
// RUN: ld.lld -shared --lto-O3 -plugin-opt=mcpu=gfx942 --load-pass-plugin=%plugin -mllvm=-load=%plugin \
// RUN:   -mllvm=-wavelift-launches=%t.json -mllvm=-amdgpu-internalize-symbols %t.kernel.bc %t.callee.bc -o %t.so
// RUN: llvm-readelf --notes %t.so | FileCheck %s

// COMPILE: does not get its bound of 64: the time of a function that it calls is not known
// CHECK:      .max_flat_workgroup_size: 64
// CHECK-NEXT: .name: _ZL5countPiPKi.intern.
// CHECK-NEXT: .private_segment_fixed_size: 0

__attribute__((device)) int mix(int value, int round);

#ifdef CALLEE
__attribute__((device)) int mix(int value, int round) { return value * round >> 4; }
#else
static __global__ void count(int *out, const int *in) {
  struct { int bins[16]; } s = {};
  int lane = __builtin_amdgcn_workitem_id_x();
#pragma nounroll
  for (int i = 0; i < 256; i++) s.bins[mix(in[lane], i) & 15] += i;
  out[lane] = s.bins[in[lane] & 15];
}

void run(int *out, const int *in) { count<<<1, 64>>>(out, in); }
#endif
