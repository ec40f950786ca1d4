// A load balancer in the manner of a BPF program, which keeps every variable on its stack. On a
// gfx1100, such a program was fastest with its stack in registers, then in LDS, then in scratch:
// 57.5, 51.3 and 44.9 million packets a second (https://github.com/TaeheeYoo/knod/pull/44).
// The executed code and the static estimate must both rank them so. The gaps differ, as that
// program does far more besides using its stack.

// DEFINE: %{flags} = -O3 -nogpulib -cl-std=CL2.0
// DEFINE: %{build} = %clang --target=amdgcn-amd-amdhsa -mcpu=gfx1100 %{flags} %s -o %t.hsaco
// DEFINE: %{cycles} = %emulator time %t.hsaco | awk '$1 == "cycles" { print $3 }'
// RUN: %{build} -DSTACK= && %{cycles} > %t.executed
// RUN: %{build} -DSTACK=volatile -fplugin=%plugin -fpass-plugin=%plugin -mllvm -wavelift-goal=no-scratch
// RUN: %{cycles} >> %t.executed
// RUN: %{build} -DSTACK=volatile && %{cycles} >> %t.executed
// RUN: count 3 < %t.executed && sort --check --unique -g %t.executed

// Stock comes first in a report, and the goal moves a volatile stack to LDS.
// DEFINE: %{estimate} = %compare %s --mcpu gfx1100 --goal no-scratch --json -- %{flags}
// DEFINE: %{both} = awk '/"estimated_cycles"/ { print $2 + 0 }'
// RUN: %{estimate} -DSTACK= | %{both} | sed 1d > %t.estimated
// RUN: %{estimate} -DSTACK=volatile | %{both} | tac >> %t.estimated
// RUN: count 3 < %t.estimated && sort --check --unique -g %t.estimated

typedef unsigned u32;

#define ROTATE(x, by) ((x) << (by) | (x) >> (32 - (by)))
#define MIX(a, b, by) (s[a] ^= s[b], s[a] -= ROTATE(s[b], by))

enum { SOURCE, TARGET, PORTS, PROTOCOL, A, B, C, BACKEND, SUM, HEADER, SLOTS = HEADER + 5 };

kernel void k(global u32 *restrict out, global const u32 *restrict in) {
  u32 id = __builtin_amdgcn_workitem_id_x() +
           16 * (__builtin_amdgcn_workitem_id_y() + 4 * __builtin_amdgcn_workitem_id_z());
  global const u32 *packet = in + 16 * id;
  STACK u32 s[SLOTS];
  s[SOURCE] = packet[6], s[TARGET] = packet[7], s[PORTS] = packet[8], s[PROTOCOL] = packet[5] >> 24;

  s[A] = s[SOURCE] + s[PROTOCOL], s[B] = s[TARGET] + s[PROTOCOL], s[C] = s[PORTS] + s[PROTOCOL];
  MIX(C, B, 14), MIX(A, C, 11), MIX(B, A, 25), MIX(C, B, 16), MIX(A, C, 4), MIX(B, A, 14), MIX(C, B, 24);
  s[BACKEND] = in[s[C] & 15];

  s[HEADER] = 0x45, s[HEADER + 1] = packet[4], s[HEADER + 2] = 0x0440;
  s[HEADER + 3] = s[SOURCE] ^ s[PORTS], s[HEADER + 4] = s[BACKEND];
  s[SUM] = 0;
#pragma unroll
  for (int i = 0; i < 5; i++) s[SUM] += (s[HEADER + i] & 0xffff) + (s[HEADER + i] >> 16);
  s[HEADER + 2] |= ~(s[SUM] + (s[SUM] >> 16)) << 16;
#ifdef WRITE_HEADER
#pragma unroll
  for (int i = 0; i < 5; i++) out[16 * id + i] = s[HEADER + i];
#else
  out[id] = s[HEADER + 2];
#endif
}
