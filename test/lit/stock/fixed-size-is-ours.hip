// The array of two types is withheld, so wavelift places all that stock LLVM would. That does not include
// the array of variable length, which for 1,024 threads would take most waves' share of LDS.
// RUN: %clang -xhip --offload-arch=gfx1030 --cuda-device-only --no-gpu-bundle-output -nogpuinc -nogpulib \
// RUN:   -O3 %lift -Rpass=wavelift -S %s -o - 2>&1 | FileCheck %s
// CHECK: is kept from LLVM's own pass
// CHECK: .group_segment_fixed_size: 0{{$}}
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in, unsigned n) {
  unsigned x = __builtin_amdgcn_workitem_id_x(), r = in[x], words[4] = {r, x, n, 7};
  typedef unsigned short __attribute__((ext_vector_type(2))) Halves;
  ((Halves *)words)[n & 3] = (Halves)r;
  unsigned length = 1 + in[8] % 7, sums[length];
  for (unsigned i = 0; i < length; i++) sums[i] = r + i;
  sums[x % 4096 % length] ^= x;
  out[x] = sums[r % 4096 % length] + words[r & 3];
}
