// A branch chooses each round's keys. The rounds sink past all the branches, so the keys of all of
// them are live at once, and spill. As selects, the keys sink too.
// RUN: %runs_as_hip
// RUN: FileCheck %s < %t.s
// CHECK: ; ScratchSize: 0{{$}}

// DEFINE: %{build} = %clang -xhip --offload-arch=gfx942 --cuda-device-only -nogpuinc -nogpulib -O3 -S %s %lift -Rpass=wavelift
// RUN: %{build} -mllvm -wavelift-goal=no-scratch -o %t.remarks.s 2>&1 | FileCheck %s --check-prefix=REMARK
// REMARK: kernel 'k' spills less: selects pick the values that its branches did

// RUN: %{build} -o %t.speed.s 2>&1 | FileCheck %s --check-prefix=REMARK

// Nothing changes if there are no spills. If some would stay, fewer are a gain too.
// RUN: %{build} -mllvm -wavelift-goal=no-scratch -DROUNDS=2 -o - 2>&1 | FileCheck %s --implicit-check-not='spills less'
// RUN: %{build} -mllvm -wavelift-goal=no-scratch -DROUNDS=2 -DKEYS=80 -o - 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=REMARK,SPILLS
// SPILLS: ; ScratchSize: {{[1-9]}}

// A select of floats is made in a vector register, which an "s" operand cannot take.
// RUN: %{build} -mllvm -wavelift-goal=no-scratch -DOPERAND -DSPREAD=0 -o - | FileCheck %s --check-prefix=OPERAND
// OPERAND: ; takes s{{[0-9]+}}
#ifndef ROUNDS
#define ROUNDS 8
#endif
#ifndef KEYS
#define KEYS 20
#endif
#ifndef SPREAD
#define SPREAD lane
#endif
#define EACH(i, n) _Pragma("unroll") for (unsigned i = 0; i < n; i++)

extern "C" __attribute__((global)) void k(unsigned *__restrict out, const unsigned *__restrict in) {
  unsigned lane = __builtin_amdgcn_workitem_id_x(), all[KEYS], state[KEYS];
  EACH(i, KEYS) all[i] = in[lane * 16 + i % 16] * (2 * i + 1), state[i] = in[lane + i];
  EACH(round, ROUNDS) {
    unsigned keys[KEYS];
    float scale;
    // Every other branch is divergent.
    if (((const float *)in)[round % 2 * SPREAD + round] > 1) {
      scale = 1.5f + round;
      EACH(i, KEYS) keys[i] = all[(i + round) % KEYS];
    } else {
      scale = 100.25f + round;
      EACH(i, KEYS) keys[i] = all[(i + 2 * round + 7) % KEYS];
    }
#ifdef OPERAND
    unsigned bits = 0;
    if (round == 1) asm("; takes %1" : "=s"(bits) : "s"(scale));
    state[0] += bits;
#endif
    EACH(i, KEYS) state[i] = (state[i] ^ keys[i]) * (state[(i + 1) % KEYS] | 1);
  }
  unsigned sum = 0;
  EACH(i, KEYS) sum = sum * 31 + (state[i] ^ all[i]);
  out[lane] = sum;
}
