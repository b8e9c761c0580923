// The host reads a nowait kernel's result early. Reading its input is fine.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <stdatomic.h>

static atomic_int released;
static volatile int sink;

int main(void) {
  int input[4] = {1, 2, 3, 4}, output[4] = {0}, gate = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : gate)
    while (!released)
      ;
#pragma omp target nowait depend(in : gate) // @kernel
    output[2] = input[2];
    sink = input[2] + 1;
#ifdef FIXED
    released = 1;
#pragma omp taskwait
#endif
    sink = output[2] + 1; // @early
    released = 1;
#pragma omp taskwait
  }
  // CHECK: warning: host reads a result before it has arrived [stale-host-read]
  // CHECK-NEXT: the host reads output[2] at @early
  // CHECK-NEXT: The nowait construct at @kernel had not finished
  // CHECK: ompxray: 1 warning in 1 launch
  return gate;
}
