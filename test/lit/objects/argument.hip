// A kernel argument that is only read is not copied, whether a loop walks it or a callee is given it.
// RUN: %builds && FileCheck %s < %t.out
// RUN: %hip --cuda-device-only %unoptimised %s -o %t.input.ll
// RUN: %hip --cuda-device-only -O3 %lift -S -emit-llvm %s -o %t.ll
// RUN: %same_as --synthetic %t.input.ll %t.ll
// CHECK-DAG: in kernel 'walks' is a copy of a kernel argument that is only read
// CHECK-DAG: in kernel 'passes' is a copy of a kernel argument that is only read
// CHECK-NOT: is a copy of a kernel argument
// CHECK:     .amdhsa_kernel walks
// CHECK:     .amdhsa_private_segment_fixed_size 0{{$}}
// CHECK:     .amdhsa_kernel passes
// CHECK:     .amdhsa_private_segment_fixed_size 0{{$}}
#define KERNEL extern "C" __attribute__((global)) void
#define CALLEE static __attribute__((device, noinline)) unsigned
#define X __builtin_amdgcn_workitem_id_x()

struct List { unsigned count, items[127]; };

CALLEE look(const List &list, unsigned i) { return list.items[i % 127] + list.count; }
CALLEE bump(List &list, unsigned i) { return list.items[i % 127]++; }

KERNEL walks(unsigned *out, List list) {
  unsigned word = X;
  for (const unsigned *p = list.items, *end = p + list.count % 128; p != end; p++) word = word * 3 ^ *p;
  out[X] = word;
}

KERNEL passes(unsigned *out, char unaligns, List list) { out[X] = look(list, X); }

KERNEL writes(unsigned *out, List list) {
  list.items[X % 127] = 1;
  out[X] = look(list, X / 2);
}

KERNEL callee_writes(unsigned *out, List list) { out[X] = bump(list, X), out[X] += look(list, X); }
