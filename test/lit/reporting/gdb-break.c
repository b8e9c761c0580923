// gdb stops at a finding, in the program's own frame.
// REQUIRES: cpu
// RUN: %cc %s -O0 -o %t
// RUN: %gdb -ex 'ompx break error' -ex run --args %ompxray %t 2>&1 | FileCheck %s --check-prefix=PASSED
// PASSED: exited normally
// RUN: %gdb -ex 'ompx break' -ex run -ex 'print rounds' %if gdb-calls %{ -ex 'ompx captures stray' %} \
// RUN:   -ex continue --args %ompxray %t 2>&1 | FileCheck %s %if gdb-calls %{ --check-prefixes=CHECK,CALLS %}
// CHECK: warning: kernel receives a host pointer
// CHECK: Stopped at the finding above.
// CHECK-NEXT: in main ()
// CHECK: $1 = 7
// CALLS: stray (int *): 0x{{.*}} is host stack memory
// CHECK: exited normally

int main(void) {
  int rounds = 7, *stray = &rounds;
#pragma omp target
  *stray = 0;
  return 0;
}
