// A variable that moves gets a remark at its declaration, with its size, its home and the reason.
// RUN: %opencl %lift -O3 -g -emit-llvm -c %s -o %t.bc -Rpass=wavelift-promote -Rpass-missed=wavelift \
// RUN:   -Xclang -verify

#define LANE __builtin_amdgcn_workitem_id_x()

// A pointer to LDS rules LDS out.
kernel void uniform(global uint *out, global const uint *in, uint n, local uint *shared) {
  // expected-remark@+1 {{'row' (64 bytes) in kernel 'uniform' moves to registers: every index is the same in all lanes}}
  uint row[16];
  __builtin_memcpy(row, in + 16 * LANE, sizeof row);
  for (uint i = 0; i < n; i++)
    row[i % 16] += i;
  __builtin_memcpy(out + 16 * LANE, row, sizeof row);
}

kernel void divergent(global uint *out, global const uint *in, uint n) {
  // expected-remark@+1 {{'bins' (32 bytes) in kernel 'divergent' moves to LDS: each thread has its own index}}
  uint bins[8] = {0};
  for (uint i = 0; i < n; i++)
    bins[(in[LANE] * i >> 7) % 8]++;
  out[LANE] = bins[LANE % 8];
}

kernel void table(global uint *out) {
  // expected-remark@+1 {{'squares' (192 bytes) in kernel 'table' becomes a constant table: each byte only ever receives one constant}}
  uint squares[48];
#pragma unroll
  for (uint i = 0; i < 48; i++)
    squares[i] = i * i;
  out[LANE] = squares[out[LANE] % 48];
}

uint callable(uint x, uint y) {
  // expected-remark@+1 {{'pair' (8 bytes) in function 'callable' moves to registers: LLVM's own pass makes it a vector}}
  uint pair[2] = {x, y};
  pair[x % 2] += 7;
  return pair[y % 2];
}
