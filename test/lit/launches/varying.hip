// A size that varies is proved if it has few values, or a limit.
// RUN: rm -f %t.json
// RUN: %launches %s -o %t.json -- %mini-hip | FileCheck %s
// RUN: %launches %s --check %t.json -- %mini-hip

// A traced size within a range is no news, and one past it is.
// RUN: printf 'KernelName,wgr\nleast,100\n' > %t.csv
// RUN: %launches %s %t.csv -- %mini-hip | grep 'least  *up to 256  *proved'
// RUN: printf 'KernelName,wgr\nleast,300\n' > %t.csv
// RUN: %launches %s %t.csv -- %mini-hip | grep 'least  *256, 300  *observed'

#define KERNEL(name) extern "C" __global__ void name() {}
extern "C" void *malloc(__SIZE_TYPE__), free(void *);
int asked();
long asked_long();
void give(void *);
template <class T> static T min(T a, T b) { return b < a ? b : a; }

// CHECK-LABEL: kernel group sizes origin

// CHECK-DAG: doubling 64, 128, 256, 512 proved
// CHECK-DAG: after_loop 1024 proved
// CHECK-DAG: tested_last 96, 192, 384 proved
// CHECK-DAG: halving 32, 64, 128, 256 proved
// CHECK-DAG: square 8x8, 16x16 proved
// CHECK-DAG: nested up to 16x4 proved
// CHECK-DAG: listed 48, 80, 320 proved
KERNEL(doubling) KERNEL(after_loop) KERNEL(tested_last) KERNEL(halving) KERNEL(square)
KERNEL(nested) KERNEL(listed)
void loops() {
  int size;
  for (size = 64; size <= 512; size *= 2) doubling<<<1, size>>>();
  after_loop<<<1, size>>>();
  size = 96;
  do tested_last<<<1, size>>>(); while ((size *= 2) < 400);
  for (size = 256; size > 32 && asked();) size /= 2;
  halving<<<1, size>>>();
  for (int side = 8; side <= 16; side += 8) square<<<1, dim3(side, side)>>>();
  for (int x = 8; x <= 16; x *= 2)
    for (int y = 1; y <= 4; y *= 2) nested<<<1, dim3(x, y)>>>();
  const int sizes[] = {48, 320, 80};
  for (int each : sizes) listed<<<1, each>>>();
}

// CHECK-DAG: least up to 256 proved
// CHECK-DAG: rows up to 32x8 proved
// CHECK-DAG: both up to 16x20 proved
// CHECK-DAG: rounded up to 128 proved
// CHECK-DAG: mixed up to 100, 512 proved
// CHECK-DAG: checked up to 198 proved
KERNEL(least) KERNEL(rows) KERNEL(both) KERNEL(rounded) KERNEL(mixed) KERNEL(checked)
void limits() {
  least<<<1, min(asked(), 256)>>>();
  rows<<<1, dim3(32, min(asked(), 8))>>>();
  both<<<1, dim3(min(asked(), 16), min(asked(), 20))>>>();
  rounded<<<1, (min<unsigned>(asked(), 100) + 63) / 64 * 64>>>();
  mixed<<<1, min(asked(), 100)>>>();
  mixed<<<1, 512>>>();
  if (int size = asked(); size <= 200 && size % 3 == 0) checked<<<1, size>>>();
}

// CHECK-DAG: first_entry 128, 192 proved
// CHECK-DAG: second_entry 64, 96 proved
// CHECK-DAG: setting 64, 160, 224 proved
KERNEL(first_entry) KERNEL(second_entry) KERNEL(setting)
typedef void (*Launcher)(int);
static void first(int size) { first_entry<<<1, size>>>(); }
static void second(int size) { second_entry<<<1, size / 2>>>(); }
static const Launcher table[] = {first, second};
static int lanes = 64;
void set(bool is_wide) { lanes = is_wide ? 224 : 160; }
void tables(int count) {
  table[asked()](192);
  Launcher *chosen = (Launcher *)malloc(count * sizeof(Launcher));
  for (int i = 0; i < count; i++) chosen[i] = table[asked()];
  for (int i = 0; i < count; i++) chosen[i](128);
  free(chosen);
  setting<<<1, lanes>>>();
}

// CHECK-LABEL: kernel without sizes

// CHECK-DAG: endless {{.*}} at run time
// CHECK-DAG: no_gain {{.*}} at run time
// CHECK-DAG: wraps {{.*}} at run time
// CHECK-DAG: negated {{.*}} at run time
// CHECK-DAG: stale_check {{.*}} at run time
// CHECK-DAG: one_side {{.*}} at run time
KERNEL(endless) KERNEL(no_gain) KERNEL(wraps) KERNEL(negated) KERNEL(stale_check) KERNEL(one_side)
void unlimited() {
  for (int size = 64; asked(); size *= 2) endless<<<1, size>>>();
  no_gain<<<1, min(asked(), 1024)>>>();
  // 512 - 2^32 is less than 256, and launches 512.
  wraps<<<1, min(asked_long(), 256L)>>>();
  negated<<<1, -min(asked(), 256)>>>();
  for (int size = 64; size <= 128;) size = asked(), stale_check<<<1, size>>>();
  one_side<<<1, dim3(min(asked(), 16), asked())>>>();
}

// CHECK-DAG: lent {{.*}} at run time
// CHECK-DAG: published {{.*}} at run time
// CHECK-DAG: lent_setting {{.*}} at run time
// CHECK-DAG: written_table {{.*}} at run time
KERNEL(lent) KERNEL(published) KERNEL(lent_setting) KERNEL(written_table)
static void third(int size) { lent<<<1, size>>>(); }
static void fourth(int size) { published<<<1, size>>>(); }
static int lent_lanes = 64, choices[] = {64, 128};
void escapes(Launcher *out) {
  Launcher own[] = {third, nullptr};
  own[asked()](64);
  give(own);
  fourth(64);
  *out = fourth;
  give(&lent_lanes);
  lent_setting<<<1, lent_lanes>>>();
  choices[asked()] = asked();
  written_table<<<1, choices[asked()]>>>();
}

// CHECK-DAG: negative_product {{.*}} at run time
KERNEL(negative_product)
long asked_long();
void multiplies() {
  long lanes = asked_long() * asked_long();
  if (lanes <= 8) negative_product<<<1, lanes>>>();
}
// CHECK: Sizes are known for 16 of 27 kernels.
