// OpenMP offload, where the link generates all device code. Debian has no device runtime for
// LLVM 22, so calls into it stay undefined: the code object can be read but not run.

// Debian installs OpenMP's host libraries for one version at a time.
// REQUIRES: llvm-22, debian-llvm
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = %clang -fopenmp --offload-arch=gfx942 -nogpulib -O3 -fPIC -shared %s \
// DEFINE:   -Xoffload-linker --unresolved-symbols=ignore-all \
// DEFINE:   -Xoffload-linker -mllvm=-stack-size-section -o program
// DEFINE: %{read} = llvm-offload-binary program --image=file=image,arch=gfx942 \
// DEFINE:   && llvm-readelf --stack-sizes image
// RUN: %{build} && %{read} > both
// RUN: %{build} %at-compile %at-offload-link && %{read} >> both
// RUN: %{build} --config=%config -Xclang -mllvm -Xclang -wavelift-goal=no-scratch \
// RUN:   -Xoffload-linker -mllvm=-wavelift-goal=no-scratch && %{read} >> both
// RUN: FileCheck %s < both

// The loop is outlined. Its frame loses the array with its padding, and keeps what the runtime is passed.
// CHECK: [[#STOCK:]] __omp_offloading_{{.*}}_omp_outlined
// CHECK: [[#STOCK - 112]] __omp_offloading_{{.*}}_omp_outlined
// CHECK: [[#STOCK - 112]] __omp_offloading_{{.*}}_omp_outlined

void tally(unsigned *out, const unsigned *in, int count) {
#pragma omp target teams distribute parallel for map(from : out[ : count]) map(to : in[ : 16 * count])
  for (int lane = 0; lane < count; lane++) {
    struct {
      unsigned count;
      unsigned short last;
    } bins[12] = {};
    for (unsigned i = 0; i < in[0] % 16; i++) {
      unsigned value = in[lane * 16 + i];
      bins[value % 12].count += i;
      bins[value / 12 % 12].last = value;
    }
    out[lane] = bins[in[lane] % 12].count + bins[in[lane] % 11].last;
  }
}
