// An abort inside the runtime is tied to its directive.
// RUN: %cc %s -o %t
// RUN: %status 134 %ompxray %t 2>&1 | %check
// CHECK: error: the offload runtime aborted [kernel-fault]
// CHECK: at @launch in main
// CHECK-NEXT: No kernel had started.

int main(void) {
  int answer = 0;
#pragma omp target device(77) map(from : answer) // @launch
  answer = 1;
  return answer;
}
