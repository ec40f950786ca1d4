// The kernels of `wavelift check`. They need no headers and no device library.
//
// The plugin cannot know `inputs`, so each index is dynamic when it runs. Once they are known, LLVM
// folds each result to a constant. With STOCK defined, they are known from the start.

#define DEVICE __attribute__((device))
#define KERNEL(name) \
  extern "C" __attribute__((global, amdgpu_flat_work_group_size(64, 64))) void name(volatile unsigned *out)
#define EACH(i, count) _Pragma("unroll") for (unsigned i = 0; i < count; i++)
#ifdef STOCK
#define PIN(home)
#define INPUT constexpr
#define APART
#else
#define PIN(home) __attribute__((annotate("wavelift-home=" home)))
#define INPUT __attribute__((constant))
#define APART __attribute__((noinline))
#endif

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

INPUT unsigned inputs[8] = {3, 1, 0x12345674, 6, 0, 0x9e3779b9, 2, 0xfffffff5};

struct Bin {
  unsigned count;
  unsigned short last;
};

static DEVICE __attribute__((always_inline)) void tally(Bin *bins, volatile unsigned *out) {
  EACH(i, 4) bins[i] = {inputs[i] + i, (unsigned short)(100 + i)};
  bins[inputs[0] % 4].count += inputs[5];
  bins[inputs[1] % 4].last = inputs[2];
  EACH(i, 2) *out = bins[inputs[i] % 4].count * 3 + bins[inputs[i] % 4].last;
}

KERNEL(in_registers) {
  PIN("registers") Bin bins[4];
  tally(bins, out);
}

KERNEL(in_lds) {
  PIN("lds") Bin bins[4];
  tally(bins, out);
}

KERNEL(in_constant) {
  PIN("constant") unsigned table[8];
  EACH(i, 8) table[i] = i * i * 77 + 5;
  EACH(i, 2) *out = table[inputs[i] % 8];
}

static DEVICE APART void bump(unsigned *words, unsigned at, unsigned by) { words[at % 4] += by; }

KERNEL(across_call) {
  unsigned words[4];
  EACH(i, 4) words[i] = inputs[i + 4];
  EACH(i, 2) bump(words, inputs[i], inputs[i + 2]);
  EACH(i, 2) *out = words[inputs[i] % 4];
}

KERNEL(uniform_read) { *out = __builtin_amdgcn_readlane(inputs[5], 7); }

KERNEL(divergent_read) {
  *out = __builtin_amdgcn_readlane(inputs[__builtin_amdgcn_workitem_id_x() % 8], 7);
}

// The next three go wrong if the plugin takes one kind of value for another.

// If the other pointer were poison, the array could be read in its place.
KERNEL(meets_pointer) {
  unsigned words[4];
  EACH(i, 4) words[i] = inputs[i] + 1000;
  const unsigned *either = inputs[1] ? inputs + inputs[6] : words;
  *out = either[inputs[0] % 4];
}

KERNEL(meets_null) {
  PIN("registers") unsigned words[4];
  EACH(i, 4) words[i] = inputs[i] + 2000;
  const unsigned *found = nullptr;
  EACH(i, 2) if (inputs[i + 3]) found = words + inputs[i] % 2;
  *out = found[inputs[6] % 2];
}

// A call of an unknown function would leave it no LDS.
KERNEL(has_assembly) {
  asm volatile("s_nop 0");
  PIN("lds") unsigned words[4];
  EACH(i, 4) words[i] = inputs[i] + 3000;
  *out = words[inputs[0] % 4];
}

#ifndef STOCK
// This assembles only if the process that generates the code has switched LLVM's wave combine off.
extern "C" __attribute__((global)) void scalar_operand(unsigned *out, float scale) {
  unsigned root = __builtin_bit_cast(unsigned, __builtin_amdgcn_sqrtf(scale));
  asm volatile("s_add_u32 %0, %1, 1" : "=s"(*out) : "s"(__builtin_amdgcn_readlane(root, 7)) : "scc");
}
#endif
