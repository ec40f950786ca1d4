// Bytes are packed into dwords: 128 of them take far fewer than 128 registers, and in LDS they
// take 128 bytes a lane.
// RUN: %opencl %lift -O3 -Werror -DHOME='"registers"' -S %s -o - | FileCheck %s --check-prefix=REGISTERS
// RUN: %opencl %lift -O3 -Werror -DHOME='"lds"' -S %s -o - | FileCheck %s --check-prefix=LDS

// REGISTERS: TotalNumVgprs: {{[3-7][0-9]$}}
// REGISTERS: ScratchSize: 0
// LDS:       ds_write_b8
// LDS:       ScratchSize: 0
// LDS:       LDSByteSize: 8192 bytes
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global uint *data, uint n) {
  __attribute__((annotate("wavelift-home=" HOME))) uchar a[128] = {0};
  uint lane = __builtin_amdgcn_workitem_id_x();
  for (uint i = 0; i < n; i++)
    a[i % 128] = a[i * 5 % 128] + lane;
  data[lane] = a[n % 128];
}
