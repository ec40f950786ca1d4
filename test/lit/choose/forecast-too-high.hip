// The forecast gives this plan twice the registers that it takes, so only a trial finds the gain.
// RUN: %device %lift -S %s -o - | FileCheck %s
// CHECK: ; ScratchSize: 0
#define DEVICE static inline __attribute__((device, always_inline))
#define KERNEL extern "C" __attribute__((global))
#define BOUND(n) __attribute__((amdgpu_flat_work_group_size(1, n)))

typedef float Four __attribute__((ext_vector_type(4)));
struct Piece { float value[4]; };
enum { PIECES = 6 };

KERNEL BOUND(256) void k(const Four *__restrict x, const Four *__restrict slope, Four *__restrict dx,
                         Piece *__restrict totals, const float *__restrict mean, unsigned rows) {
  unsigned me = __builtin_amdgcn_workitem_id_x(), wave = me / 64;
  unsigned long first = __builtin_amdgcn_workgroup_id_x() * rows;
  Piece plain[PIECES] = {}, weighted[PIECES] = {};
  for (unsigned r = 0; r < rows; r++) {
#pragma unroll
    for (int p = 0; p < PIECES; p++) {
      unsigned long at = ((first + r) * PIECES + p) * 256 + me;
      Four centred = x[at] - mean[first + r], s = slope[at];
#pragma unroll
      for (int j = 0; j < 4; j++) {
        plain[p].value[j] += s[j];
        weighted[p].value[j] += s[j] * centred[j];
      }
      dx[at] = s - centred * s;
    }
  }
  Piece *mine = totals + (__builtin_amdgcn_workgroup_id_x() * 256 + me) * 2 * PIECES;
  for (unsigned p = wave; p < PIECES; p += 4)
      mine[2 * p] = plain[p], mine[2 * p + 1] = weighted[p];
}
