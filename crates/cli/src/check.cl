// The kernel of `wavelift check`. It needs no headers and no device library.
typedef struct {
  unsigned count;
  unsigned short last;
} Bin;

__kernel void tally(__global unsigned *out, __global const unsigned *in) {
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  Bin bins[6] = {};
  for (unsigned i = 0; i < in[0]; i++) {
    unsigned value = in[lane + i];
    bins[value % 6].count += i;
    bins[value / 6 % 6].last = value;
  }
  Bin chosen = bins[in[lane] % 6];
  out[lane] = chosen.count + chosen.last;
}
