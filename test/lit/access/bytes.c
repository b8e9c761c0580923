// The host and a kernel own different bytes of one word, and a kernel puts
// values back as they were. Ints that look like pointers are stale like any
// others.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %t 2>&1 | %clean
// RUN: %t.O0 2>&1 | %clean
// RUN: ulimit -s unlimited && %t 2>&1 | %clean
// RUN: %t crossed 2>&1 | %check
#include <stdbool.h>
#include <stdlib.h>

static volatile long sink;

struct View {
  double *data;
  long count;
};

__attribute__((noinline)) static void aim(struct View *view, double *pool) {
  view->data = pool + 8;
  view->count = 4;
}

int main(int argc, char **argv) {
  const bool crossed = argc > 1;
  struct Control {
    bool diverged, verbose;
    short steps;
  } control = {0};
#pragma omp target data map(to : control)
  {
    control.verbose = true;
#pragma omp target
    control.diverged = ++control.steps > 0;
    const struct Control copy = control;
    sink = copy.verbose + 1;
#pragma omp target
    if (crossed)
      control.steps += control.verbose; // @device
    // CHECK: reads control.verbose (1 byte) at @device
    if (crossed)
      sink = control.diverged + 1; // @host
    // CHECK: the host reads control.diverged at @host
  }

  volatile double input[4] = {1, 2, 3, 4};
#pragma omp target map(to : input)
  {
    const double kept = input[2];
    input[2] = -1;
    input[2] = kept;
  }
  sink = (long)(input[2] + 1);

  double *pool = calloc(1 << 23, sizeof *pool);
  struct View view;
  aim(&view, pool);
  int counts[2] = {0};
  long sum = 0;
#pragma omp target data map(to : view, view.data[0 : 4], counts)
  {
    aim(&view, pool);
    counts[0] = counts[1] = crossed ? 25000 : 0;
#pragma omp target map(sum)
    sum = counts[1] + (long)view.data[view.count - 1]; // @counts
    // CHECK: reads counts[1] (4 bytes) at @counts
  }
  free(pool);
  // CHECK: ompxray: 3 warnings in 4 launches
}
