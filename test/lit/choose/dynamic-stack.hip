// A kernel whose stack can grow is not free of scratch, whatever its fixed size is.
// RUN: %compare %s --goal no-scratch -- -nogpuinc -nogpulib | FileCheck %s
// CHECK: its stack can grow
// CHECK: ; 0 freed of scratch
extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, 64))) void k(unsigned *data, unsigned (*f)(unsigned)) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), seen[40] = {};
  for (unsigned i = 0; i < data[0]; i++) seen[i * i % 40] += lane;
  data[lane] = f(seen[data[1] % 40]);
}
