// Stock LLVM adds up the two uses of this index, takes the array, and crashes as it is read from there.
// RUN: %hip --cuda-device-only %lift -O3 -Rpass=wavelift -S %s -o - 2>&1 | FileCheck %s
// CHECK: in kernel 'k' moves to registers
// CHECK: ScratchSize: 0
// REQUIRES: llvm-from-21
extern "C" __attribute__((global)) void k(int *out, const int *in) {
  unsigned x = __builtin_amdgcn_workitem_id_x();
  int m[4][4];
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) m[i][j] = in[(i * 4 + j) * 64 + x];
  int j = m[0][in[x] & 3];
  out[x] = m[j][j];
}
