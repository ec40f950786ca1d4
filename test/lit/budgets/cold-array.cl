// An array that serves only a rare path does not cost the common one its occupancy.
// RUN: %opencl %lift -O3 -S %s -o - | FileCheck %s --check-prefix=COLD
// Under LLVM 19 the array leaves scratch at 8 waves either way.
// RUN: %if !llvm-19 %{ sed 's/result == 0, 0/result == 0, 1/' %s | %opencl %lift -O3 -S -x cl - -o - | FileCheck %s --check-prefix=HOT %}
// COLD: ; Occupancy: 8
// HOT:  ; Occupancy: {{[456]}}
kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void k(global uint *out, global const uint *in, uint n) {
  uint lane = __builtin_amdgcn_workitem_id_x(), result = in[lane] * 3;
  if (__builtin_expect(result == 0, 0)) {
    uint bins[16] = {0};
    for (uint i = 0; i < n; i++) bins[in[i * 256 + lane] % 16]++;
    result = bins[lane % 16];
  }
  out[lane] = result;
}
