// Debian 12's HIP headers expect clang to declare these, which it did up to LLVM 22.
#if defined(__HIP__) && __clang_major__ >= 23
extern "C" {
__attribute__((device)) double __ocml_ceil_f64(double);
__attribute__((device)) double __ocml_floor_f64(double);
__attribute__((device)) double __ocml_rint_f64(double);
__attribute__((device)) double __ocml_trunc_f64(double);
}
#endif
