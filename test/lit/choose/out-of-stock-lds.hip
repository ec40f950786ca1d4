// Stock LLVM gives the swap's 32 bytes LDS for 1,024 lanes, which leaves half a wave at a launch of 64.
// RUN: %device %lift -S %s -o - | FileCheck %s
// CHECK: ; LDSByteSize: 0
struct Offer { float price; long seller; float qty, fee, tax; };

extern "C" __attribute__((global)) void cheapest(const float *feed, int n, int keep, float *out, long *who) {
  int me = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  float want = out[me];
  Offer book[120];
  int used = 0;
  for (int i = 0; i < n; i++) {
    float p = want;
    for (int leg = 0; leg < n; leg++)
      for (int hop = 0; hop < keep; hop++) p = p * feed[(int)p & 1023] + 1;
    if (p > feed[4 * i + 1] && used < keep)
      book[used++] = {p, i, feed[4 * i + 2], feed[4 * i + 3] * p, p * want};
  }
  for (int a = 1; a < used; a++)
    for (int b = 0; b < used - a; b++)
      if (book[b].price > book[b + 1].price) {
        Offer held = book[b];
        book[b] = book[b + 1];
        book[b + 1] = held;
      }
  for (int k = 0; k < used; k++) {
    out[me * keep + k] = book[k].price * book[k].qty + book[k].fee + book[k].tax;
    who[me * keep + k] = book[k].seller;
  }
}
