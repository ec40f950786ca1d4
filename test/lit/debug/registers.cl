// A variable in registers keeps a location, as far as the object file. Each field of a split one
// has its own fragment.
// DEFINE: %{compile} = %opencl %lift -O3 -g -mllvm -wavelift-goal=no-scratch -mllvm -disable-promote-alloca-to-lds %s
// RUN: %{compile} -emit-llvm -S -o - | FileCheck %s --implicit-check-not='= alloca' --implicit-check-not=dbg_declare
// RUN: %{compile} -c -o %t.o && llvm-dwarfdump --name=row --name=record %t.o | FileCheck %s --check-prefix=DWARF

// CHECK-LABEL: define {{.*}} @whole(
// CHECK:       [[UPDATED:%[0-9a-z.]+]] = insertelement <16 x i32> {{.*}}, i32 %{{.*}}, i32 %
// CHECK-NEXT:  #dbg_value(<16 x i32> [[UPDATED]], [[ROW:![0-9]+]], !DIExpression(),
// DWARF:       DW_AT_location
// DWARF:       DW_OP_regx VGPR
// DWARF:       DW_AT_{{name|abstract_origin}} ({{.*}}"row")
kernel void whole(global uint *data, uint n) {
  uint row[16];
  global uint *own = data + 16 * __builtin_amdgcn_workitem_id_x();
  __builtin_memcpy(row, own, sizeof row);
  for (uint i = 0; i < n; i++)
    row[i % 16] += i;
  __builtin_memcpy(own, row, sizeof row);
}

// CHECK-LABEL: define {{.*}} @split(
// CHECK-DAG:   #dbg_value(i32 11, [[RECORD:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
// CHECK-DAG:   #dbg_value(i32 12, [[RECORD]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
// CHECK-DAG:   #dbg_value(i32 13, [[RECORD]], !DIExpression(DW_OP_LLVM_fragment, 64, 32),
// CHECK-DAG:   #dbg_value(i32 14, [[RECORD]], !DIExpression(DW_OP_LLVM_fragment, 96, 32),
// DWARF:       DW_AT_location
// DWARF:       DW_OP_piece
// DWARF:       DW_AT_{{name|abstract_origin}} ({{.*}}"record")
kernel void split(global uint *data, uint n) {
  struct { uint key, count; } record[2];
  record[0].key = 11, record[0].count = 12, record[1].key = 13, record[1].count = 14;
  for (uint i = 0; i < n; i++)
    record[data[i] % 2].count += record[i % 2].key++;
  *data = record[n % 2].count;
}

// CHECK-DAG: [[ROW]] = !DILocalVariable(name: "row"
// CHECK-DAG: [[RECORD]] = !DILocalVariable(name: "record"
