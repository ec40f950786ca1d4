// With `rows` in registers, a scalar select picks an address in the callee's frame.
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -mcpu=gfx908 -c %s -o %t.o
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -mcpu=gfx1030 -c %s -o %t.o
// RUN: %opencl -mcpu=gfx908 %unoptimised %s -o %t.input.ll
// RUN: %opencl %lift -mllvm -wavelift-goal=no-scratch -O3 -mcpu=gfx908 -emit-llvm -S %s -o %t.ll
// RUN: %same_as %t.input.ll %t.ll
// RUN: %if llvm-22 %{ %fails %opencl %lift -mllvm -wavelift-goal=no-scratch %without=frame-select -O3 -mcpu=gfx908 -c %s -o %t.o %}
typedef struct { uint *data; uchar tag; } row;

kernel void k(global uint *out, global const uint *in) {
  uint x = __builtin_amdgcn_workitem_id_x();
  uint i = __builtin_amdgcn_readfirstlane(in[0]) % 3u, j = __builtin_amdgcn_readfirstlane(in[1]) % 3u;
  uint first[4] = {in[x], x, 5, 7}, second[4] = {1, 2, 9, 3};
  row rows[3] = {{first + 1, 9}, {second, 8}, {first + 2, 7}}, swapped = rows[i];
  rows[i] = rows[j];
  rows[j] = swapped;
  out[x] = ++rows[2].data[0] + rows[1].tag;
}
