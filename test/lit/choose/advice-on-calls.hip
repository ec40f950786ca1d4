// Advice on a call is a change that was seen to work, and following it frees the kernel.
// DEFINE: %{compile} = %device %lift -Rpass-missed=wavelift -S %s -o -
// RUN: %{compile} -DN=2000 -DMARK=noinline 2>&1 | FileCheck %s --check-prefix=NOTHING
// NOTHING: is passed to 'fill'{{.*}}; pass the values it needs, as no goal or launch bounds would move it

// RUN: %{compile} -DN=100 -DMARK=noinline 2>&1 | FileCheck %s --check-prefix=INLINE
// RUN: %{compile} -DN=100 -DMARK= | FileCheck %s --check-prefix=FREED
// INLINE: is passed to 'fill'{{.*}}; remove 'noinline' from what it calls to move it
// FREED:  ; ScratchSize: 0
__attribute__((device, MARK)) static void fill(float *row, float x) {
#pragma unroll 100
  for (int i = 0; i < N; i++) row[i] = x = x * 1.5f + i;
}

extern "C" __attribute__((global)) void k(float *data) {
  int lane = __builtin_amdgcn_workitem_id_x();
  float row[N];
  fill(row, data[lane]);
#pragma unroll 100
  for (int i = 0; i < N; i++) data[i * 64 + lane] = row[N - 1 - i];
}
