// No index of these stacks has a known bound, and one holds pointers. Only the source's subscripts show
// that they stay off the record's own pointers.
// RUN: %runs && FileCheck %s < %t.out
// CHECK-COUNT-2: 'w{{.*}}' ({{.*}}) in kernel 'k' has a pointer to a local variable at byte
// CHECK: .private_segment_fixed_size: 0{{$}}

// One helper serves two arrays; an address is past its array's end; a copy is indexed by the same code.
// REDEFINE: %{flags} = -DALSO='w.other.push(i), sum += w.other.pop()'
// RUN: %runs && FileCheck %s < %t.out
// REDEFINE: %{flags} = -DALSO='sum += w.nodes.end()[-1]'
// RUN: %runs
// REDEFINE: %{flags} = -DALSO='auto copy = w.other; copy.push(i), sum += copy.pop() + copy.pop()'
// RUN: %runs
// LLVM has a callee build its result in the record, and wavelift then inlines that callee.
// REDEFINE: %{flags} = -DFIRST='w.other = filled(in)' -mllvm -amdgpu-inline-max-bb=1
// RUN: %runs
// Programs do index a whole matrix by its first row.
// REDEFINE: %{flags} = -DALSO='w.grid[0][in[i] & in[1] & 3] += 3'
// RUN: %runs

// REDEFINE: %{flags} = -fno-strict-aliasing
// RUN: %builds && FileCheck %s --check-prefix=LAX < %t.out
// LAX: 'w{{.*}}' ({{.*}}) in kernel 'k' stays in scratch: it holds its own address
#include "kernel.h"
#define DEV __attribute__((device))
#ifndef FIRST
#define FIRST
#endif
#ifndef ALSO
#define ALSO
#endif

template <typename T, int N> struct Stack {
  T at[N];
  u32 top;
  DEV void push(T value) { __builtin_memcpy(&at[top++], &value, sizeof value); }
  DEV T pop() { return at[--top]; }
  DEV T *end() { return &at[top]; }
};
struct Frame { const u32 *from; u32 key; };
struct Walker {
  Stack<u32, 6> nodes{}, other{};
  Stack<Frame, 3> frames{};
  u32 grid[2][2]{};
  Stack<u32, 6> &stack = nodes;
  Stack<Frame, 3> &outer = frames;
};

DEV Stack<u32, 6> filled(const u32 *in) {
  Stack<u32, 6> stack{};
#pragma nounroll
  for (u32 i = 0; i < 2 + in[0] % 3; i++) stack.push(in[i]);
  return stack;
}

LANE {
  Walker w;
  u32 sum = 0, depth = 1, levels = 0;
  FIRST;
  w.stack.push(in[0]), w.other.push(in[1]);
#pragma nounroll
  for (u32 i = 0; i < 12 + all[0] % 4; i++) {
    if (in[i] & 3 && depth < 6) w.stack.push(in[i]), depth++;
    else if (depth > 1) sum = sum * 31 + w.stack.pop(), depth--;
    if (in[i] & 4 && levels < 3) w.outer.push({in + i, sum}), levels++;
    else if (levels) { Frame frame = w.outer.pop(); sum += *frame.from ^ frame.key, levels--; }
    ALSO;
  }
  out[0] = sum + w.nodes.top + w.other.at[1] + w.grid[0][1] + 5 * w.grid[1][0] + 7 * w.grid[1][1];
}
