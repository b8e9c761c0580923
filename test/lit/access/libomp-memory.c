// What libomp allocates for a kernel on the CPU device is not host memory, even
// if the host has used it before. What the host still holds is.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O0 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | grep -v "races .*: they create tasks" | %clean
#include <assert.h>
#include <omp.h>

#pragma omp requires dynamic_allocators
enum { N = 32, Sum = N * (N - 1) / 2 };

#pragma omp declare target
static void add(int *into, int value) { *into += value; }

static int reduceInTasks(void) {
  int sum = 0, bins[2] = {0}, late = 0;
#pragma omp parallel num_threads(2) reduction(task, + : late)
#pragma omp single
  {
#pragma omp taskgroup task_reduction(+ : sum)
    for (int i = 0; i < N; i++)
#pragma omp task in_reduction(+ : sum)
      add(&sum, i);
#pragma omp taskloop reduction(+ : bins[0 : 2])
    for (int i = 0; i < N; i++)
      add(&bins[i % 2], i);
#pragma omp task in_reduction(+ : late)
    add(&late, 1);
  }
  return sum == Sum && bins[0] + bins[1] == Sum && late == 1;
}

static int allocateAndShare(void) {
  int *chain = omp_calloc(N, sizeof *chain, omp_default_mem_alloc), seed = 0;
#pragma omp parallel num_threads(2) firstprivate(seed)                         \
    allocate(omp_default_mem_alloc : seed)
  {
#pragma omp single copyprivate(seed)
    add(&seed, 1);
#pragma omp for ordered(1)
    for (int i = 1; i < N; i++) {
#pragma omp ordered depend(sink : i - 1)
      add(&chain[i], chain[i - 1] + seed);
#pragma omp ordered depend(source)
    }
  }
  const int last = chain[N - 1];
  omp_free(chain, omp_default_mem_alloc);
  return last == N - 1;
}
#pragma omp end declare target

int main(void) {
  int works = reduceInTasks() && allocateAndShare();
  int *held = omp_calloc(N, sizeof *held, omp_default_mem_alloc);
#pragma omp target map(works)
  works &= reduceInTasks() && allocateAndShare();
  // CHECK: error: kernel writes host memory [host-memory-access]
  // CHECK-NEXT: at @held
  // CHECK: ompxray: 1 error in 2 launches
#ifdef FIXED
#pragma omp target map(held[0 : N])
#else
#pragma omp target
#endif
  held[3] = 1; // @held
  omp_free(held, omp_default_mem_alloc);
  assert(works);
}
