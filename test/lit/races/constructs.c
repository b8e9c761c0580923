// Races between a nowait construct and later constructs or copies.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray --races=on --disable=stale-host-read,overwritten-result,stale-device-read %t 2>&1 | %check
// RUN: %ompxray --races=on %t.fixed 2>&1 | grep -v 'only the CPU device' | %clean
#ifdef FIXED
#define IF_FIXED(...) __VA_ARGS__
#else
#define IF_FIXED(...)
#endif

enum { N = 300 };
static int stage[N], result[N], halo[N], inflow[N], total[N];
static char cells[N];

// CHECK: ompxray: error: data race between constructs [data-race]
// CHECK-NEXT: the nowait kernel at @producer writes stage[0]
// CHECK-NEXT: the nowait kernel at @consumer reads it
// CHECK-NEXT: No depend clause, taskwait or taskgroup orders the two
// CHECK: fix: add depend(inout: stage) to the first and depend(in: stage) to the second
static void twoKernels(void) {
#pragma omp target nowait depend(out : stage) // @producer
  for (int i = 0; i < N; i++)
    stage[i] = i;
#pragma omp target nowait IF_FIXED(depend(in : stage)) // @consumer
  for (int i = 0; i < N; i++)
    result[i] = stage[i];
#pragma omp taskwait
}

// CHECK: the nowait kernel at @edge writes halo[7]
// CHECK-NEXT: the copy at @fetch reads it
static void kernelAndCopy(void) {
#pragma omp target nowait depend(out : halo) // @edge
  halo[7] = 1;
#pragma omp target update from(halo) IF_FIXED(depend(in : halo)) // @fetch
#pragma omp taskwait
}

// CHECK: the nowait copy at @send writes inflow[2]
// CHECK-NEXT: the kernel at @use reads it
static void copyAndKernel(void) {
  IF_FIXED(_Pragma("omp taskgroup")) {
#pragma omp target update to(inflow) nowait // @send
  }
#pragma omp target // @use
  result[0] = inflow[2];
#pragma omp taskwait
}

// CHECK: the nowait kernel at @step {{updates|writes}} total[0]
// CHECK: fix: add depend(inout: total) to the directive
static void steps(void) {
  for (int step = 0; step < 2; step++) {
#pragma omp target nowait IF_FIXED(depend(inout : total)) // @step
    total[0] += step + 1;
  }
#pragma omp taskwait
}

// Neighbouring bytes, common inputs and atomics are no race, and order is
// passed on through other tasks.
static void ordered(void) {
  for (int colour = 0; colour < 2; colour++) {
#pragma omp target nowait
    {
      for (int i = colour; i < N; i += 2)
        cells[i] = (char)stage[i];
#pragma omp atomic
      total[1]++;
    }
  }
#pragma omp target nowait depend(out : result[0])
  result[0] = 1;
#pragma omp target nowait depend(in : result[0]) depend(out : result[1])
  result[1] = 2;
#pragma omp target nowait depend(inout : result[1])
  result[0] = 3;
#pragma omp taskwait depend(in : result[1])
#pragma omp target
  result[0] = 4;
#pragma omp taskwait
}

// CHECK: ompxray: 4 errors in 12 launches
int main(void) {
#pragma omp target data map(stage, result, halo, inflow, total, cells)
  {
    twoKernels();
    kernelAndCopy();
    copyAndKernel();
    steps();
    ordered();
  }
}
