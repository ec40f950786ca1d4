// A kernel with no private object and no wave operation bears no trace of the plugin.
// RUN: %opencl -O3 -emit-llvm -S %s -o %t.stock && %opencl %lift -O3 -emit-llvm -S %s -o - | diff %t.stock -
// RUN: %opencl -O3 -flto -emit-llvm -S %s -o %t.stock && %opencl %lift -O3 -flto -emit-llvm -S %s -o - | diff %t.stock -
kernel void k(global uint *out, global const uint *in) {
  uint lane = __builtin_amdgcn_workitem_id_x();
  out[lane] = in[lane] * 3 + 1;
}
