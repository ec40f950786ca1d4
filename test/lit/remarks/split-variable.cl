// A variable that is split gets a remark for each destination, and the parts add up to its size.
// RUN: %opencl %lift -O3 -g -emit-llvm -c %s -o %t.bc -mllvm -disable-promote-alloca-to-lds \
// RUN:   -Rpass=wavelift-promote -Rpass-missed=wavelift -Xclang -verify

kernel void k(global uint *out, global const uint *in, uint n) {
  // expected-remark@+3 {{'rows' (96 bytes) in kernel 'k' moves to registers in part (32 bytes): every index}}
  // expected-remark@+2 {{'rows' (96 bytes) in kernel 'k' becomes a constant table in part (32 bytes): each byte}}
  // expected-remark@+1 {{'rows' (96 bytes) in kernel 'k' is dropped in part (32 bytes): once optimised, no value is both written and read there}}
  struct { uint sum, weight, unread; } rows[8];
#pragma unroll
  for (uint i = 0; i < 8; i++) {
    rows[i].sum = in[i];
    rows[i].weight = i * i;
  }
  for (uint i = 0; i < n; i++) {
    rows[i % 8].sum += rows[in[i] % 8].weight;
    rows[i % 8].unread = i;
  }
  *out = rows[n % 8].sum;
}
