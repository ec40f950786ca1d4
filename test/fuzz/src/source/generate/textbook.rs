//! The small algorithms that people write.
//!
//! Each works on `a`, an array of `$N` values of `$T`, and folds what it finds into `r`.
//!
//! | mark | stands for |
//! |---|---|
//! | `$for` | `for`, perhaps with a pragma about unrolling |
//! | `$draw` | statements that declare `v`, a new value for the counter `i` |
//! | `$M` | the length of a stream of such values |
//! | `$<` | the order of a sort |

/// They leave `a` in order.
pub const SORTS: [&str; 6] = [
    // By insertion.
    "$for (int i = 1; i < $N; i++) {
       $T held = a[i];
       int at = i;
       $for (; at > 0 && held $< a[at - 1]; at--) a[at] = a[at - 1];
       a[at] = held;
     }",
    // By insertion, with swaps.
    "$for (int i = 1; i < $N; i++) {
       $for (int j = i; j > 0; j--) {
         if (!(a[j] $< a[j - 1])) break;
         $T t = a[j]; a[j] = a[j - 1]; a[j - 1] = t;
       }
     }",
    // Bubbles.
    "$for (int i = 0; i < $N - 1; i++) {
       $for (int j = 0; j < $N - 1 - i; j++) {
         if (a[j + 1] $< a[j]) { $T t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; }
       }
     }",
    // Bubbles, until nothing moves.
    "for (bool moved = true; moved;) {
       moved = false;
       $for (int j = 1; j < $N; j++) {
         if (a[j] $< a[j - 1]) { $T t = a[j]; a[j] = a[j - 1]; a[j - 1] = t; moved = true; }
       }
     }",
    // By selection.
    "$for (int i = 0; i < $N - 1; i++) {
       int best = i;
       $for (int j = i + 1; j < $N; j++) if (a[j] $< a[best]) best = j;
       $T t = a[i]; a[i] = a[best]; a[best] = t;
     }",
    // Shell's.
    "$for (int gap = $N / 2; gap > 0; gap /= 2) {
       $for (int i = gap; i < $N; i++) {
         $T held = a[i];
         int at = i;
         for (; at >= gap && held $< a[at - gap]; at -= gap) a[at] = a[at - gap];
         a[at] = held;
       }
     }",
];

/// They expect `a` in order.
pub const ON_SORTED: [&str; 4] = [
    // A binary search.
    "int i = $N, low = 0, high = $N;
     $draw
     while (low < high) {
       int middle = (low + high) / 2;
       if (a[middle] $< v) low = middle + 1; else high = middle;
     }
     r += low < $N ? (uint)a[low] + low : 0;",
    // The median.
    "r += (uint)a[$N / 2];",
    // The top k.
    "$for (int i = 0; i < $M; i++) {
       $draw
       if (!(v $< a[$N - 1])) continue;
       int at = $N - 1;
       $for (; at > 0 && v $< a[at - 1]; at--) a[at] = a[at - 1];
       a[at] = v;
     }",
    // Duplicates are dropped.
    "int kept = 1;
     $for (int i = 1; i < $N; i++) if (a[i] != a[kept - 1]) a[kept++] = a[i];
     r += kept + (uint)a[kept / 2];",
];

pub const ON_ANY: [&str; 14] = [
    // A linear search.
    "int i = $N, at = 0;
     $draw
     $for (; at < $N; at++) if (v $< a[at]) break;
     r += at < $N ? (uint)a[at] + at : 0;",
    // A search that moves its find to the front.
    "$for (int i = 0; i < $M; i++) {
       $draw
       int at = 0;
       while (at < $N - 1 && a[at] != v) at++;
       r += at;
       $for (; at > 0; at--) a[at] = a[at - 1];
       a[0] = v;
     }",
    // The place of the extreme.
    "int best = 0;
     $for (int i = 1; i < $N; i++) if (a[i] $< a[best]) best = i;
     r += best + (uint)a[best];
     a[best] = 0;",
    // A sliding window.
    "$for (int i = 0; i < $M; i++) {
       $draw
       $for (int j = $N - 1; j > 0; j--) a[j] = a[j - 1];
       a[0] = v;
       r += (uint)a[$N / 2] ^ (uint)a[$N - 1];
     }",
    // An element is removed.
    "$for (int i = (r >> 8) % $N; i < $N - 1; i++) a[i] = a[i + 1];",
    // A part is reversed.
    "$for (int i = 0, j = (r >> 8) % $N; i < j; i++, j--) { $T t = a[i]; a[i] = a[j]; a[j] = t; }",
    // A ring queue.
    "uint head = 0, count = 0;
     $for (int i = 0; i < $M; i++) {
       $draw
       if (count < $N && ((uint)v & 3)) { a[(head + count) % $N] = v; count++; }
       else if (count) { r += (uint)a[head]; head = head + 1 == $N ? 0 : head + 1; count--; }
     }",
    // A delay line.
    "$for (int i = 0; i < $M; i++) {
       $draw
       r += (uint)a[i % $N];
       a[i % $N] = v;
     }",
    // The median, by counting.
    "$for (int i = 0; i < $N; i++) {
       int rank = 0;
       $for (int j = 0; j < $N; j++) rank += a[j] $< a[i] || (a[j] == a[i] && j < i);
       if (rank == $N / 2) { r += (uint)a[i]; break; }
     }",
    // The top k with their sources, by replacing the worst.
    "int sources[$N] = {0};
     $for (int i = 0; i < $M; i++) {
       $draw
       int worst = 0;
       $for (int j = 1; j < $N; j++) if (a[worst] $< a[j]) worst = j;
       if (v $< a[worst]) { a[worst] = v; sources[worst] = i; }
     }
     $for (int i = 0; i < $N; i++) r = r * 3 + sources[i];",
    // A heap is built.
    "$for (int i = 1; i < $N; i++) {
       for (int at = i; at > 0 && a[at] $< a[(at - 1) / 2]; at = (at - 1) / 2) {
         $T t = a[at]; a[at] = a[(at - 1) / 2]; a[(at - 1) / 2] = t;
       }
     }",
    // The top of a heap is replaced.
    "$for (int i = 0; i < $M; i++) {
       $draw
       int at = 0;
       r += (uint)a[0];
       for (int child = 1; child < $N; child = 2 * at + 1) {
         if (child + 1 < $N && a[child + 1] $< a[child]) child++;
         if (!(a[child] $< v)) break;
         a[at] = a[child]; at = child;
       }
       a[at] = v;
     }",
    // A histogram.
    "$for (int i = 0; i < $N; i++) a[i] = 0;
     $for (int i = 0; i < $M; i++) {
       $draw
       a[(ushort)(uint)v % $N] += 1;
     }",
    // A partition.
    "int below = 0;
     $for (int i = 0; i < $N - 1; i++) {
       if (a[i] $< a[$N - 1]) { $T t = a[i]; a[i] = a[below]; a[below++] = t; }
     }
     r += below + (uint)a[below];",
];

pub const FILL: &str = "\
    $for (int i = 0; i < $N; i++) {
       $draw
       a[i] = v;
     }";

/// Ways to make the result depend on `a`. Only the last has a variable index.
pub const DIGESTS: [&str; 4] = [
    "r += (uint)a[0] * 3 + (uint)a[$N / 2] * 5 + (uint)a[$N - 1];",
    "r += (uint)a[$N / 2];",
    "$for (int i = 0; i < $N; i++) r = r * 31 + (uint)a[i];",
    "r += (uint)a[(r >> 8) % $N];",
];
