// A kernel calls an `indirect` function by the host's address, which only LLVM
// 23 translates. An address that was taken on the device is always right,
// whatever the CPU device calls the file of its image.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %if before-llvm23 %{%check%} %else %{%clean%}
// RUN: %t.fixed 2>&1 | %clean
// CHECK: error: kernel calls host code [host-memory-access]
// CHECK: The address came from step.apply = 0x
// CHECK: It is the start of the host function twice
// CHECK: fix: take the function's address inside a target region

int twice(int value) { return 2 * value; }
#pragma omp declare target to(twice) indirect

int main(void) {
  struct {
    int (*apply)(int);
  } step = {twice};
  int result = 0;
#ifdef FIXED
#pragma omp target map(from : step)
  step.apply = twice;
#endif
#pragma omp target map(to : step) map(from : result)
  result = step.apply(21);
  return result != 42;
}
