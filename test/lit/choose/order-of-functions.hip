// Two equal kernels lie before and after their callee, and get the same code.
// RUN: %device %lift -S %s -o - | FileCheck %s
// CHECK-LABEL: {{^}}before:
// CHECK:       ; codeLenInByte = [[#BYTES:]]
// CHECK:       ; ScratchSize: 0
// CHECK:       {{^}}after:
// CHECK:       ; codeLenInByte = [[#BYTES]]
// CHECK:       ; ScratchSize: 0
#define KERNEL extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 256))) void
#define X __builtin_amdgcn_workitem_id_x()
__attribute__((device, noinline)) unsigned helper(const unsigned *in, unsigned s);
#define K(name) KERNEL name(unsigned *out, const unsigned *in, unsigned n) { \
  unsigned bins[16] = {0}; \
  for (unsigned i = 0; i < n; i++) bins[in[i * 256 + X] % 16] += helper(in + i * 64, i + X); \
  out[X] = bins[in[X] % 16]; }
K(before)
__attribute__((device, noinline)) unsigned helper(const unsigned *in, unsigned s) {
  struct { unsigned key, value; } t[4];
#pragma unroll
  for (int i = 0; i < 4; i++) t[i] = {in[i], s + i};
  for (int i = 0; i < 8; i++) s += t[in[40 + i] % 4].value ^ t[in[50 + i] % 4].key;
  return s;
}
K(after)
