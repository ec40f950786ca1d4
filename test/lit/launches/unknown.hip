// One launch that is not known leaves a kernel without sizes, whatever its other launches are.
// RUN: rm -f %t.json
// RUN: %launches %s -o %t.json -- %mini-hip | FileCheck %s --implicit-check-not=__launch_bounds__
// RUN: FileCheck --check-prefix=FILE %s < %t.json

// FILE:      "kernels": {},
// FILE:      "_Z8run_timev": {
// FILE-NEXT:   "name": "run_time()",
// FILE-NEXT:   "reason": "its size is chosen at run time",
// FILE-NEXT:   "place": "{{.*}}unknown.hip:{{[0-9]+}}"

__global__ void run_time() {}
__global__ void exported() {}
__global__ void variable() {}
__global__ void passed() {}
__global__ void stored() {}
__global__ void in_table() {}
__global__ void too_large() {}
__global__ void outer(int) {}
template <int N> __global__ void partly() {}
// CHECK-DAG: idle these sources never launch it
__global__ void idle() {}

void elsewhere(void (*)());
void (*slot)();
void (*table[])() = {in_table, nullptr};
int size = 64;

// CHECK-DAG: exported {{.*}}unknown.hip:[[@LINE+1]] its size depends on a parameter of 'run(int)', which other files can call
void run(int size) { exported<<<1, size>>>(); }

int asked();

void start() {
  int count = asked();
  run(64);
  run_time<<<1, 64>>>();
  // CHECK-DAG: run_time {{.*}}unknown.hip:[[@LINE+1]] its size is chosen at run time
  run_time<<<1, count>>>();
  // CHECK-DAG: variable {{.*}} its size depends on the variable 'size', which other files can change
  variable<<<1, size>>>();
  passed<<<1, 64>>>();
  // CHECK-DAG: passed {{.*}}unknown.hip:[[@LINE+1]] its address is passed to 'elsewhere(void (*)())'
  elsewhere(passed);
  stored<<<1, 64>>>();
  // CHECK-DAG: stored {{.*}}unknown.hip:[[@LINE+1]] its address is stored
  slot = stored;
  in_table<<<1, 64>>>();
  // CHECK-DAG: in_table {{.*}}unknown.hip:[[@LINE+1]] its address is kept in a variable
  table[count]<<<1, 512>>>();
  // CHECK-DAG: too_large {{.*}} a work-group must have 1 to 1024 work-items, not 64x64
  too_large<<<1, dim3(64, 64)>>>();
  // The last push before this kernel's stub is not its own.
  // CHECK-DAG: outer {{.*}} its launch cannot be told apart from another
  outer<<<1, 512>>>(({ slot<<<1, 64>>>(); 0; }));
  // CHECK-DAG: partly<1> {{.*}} its size is chosen at run time
  partly<1><<<1, count>>>();
}
// CHECK: Sizes are known for 0 of 10 kernels.
