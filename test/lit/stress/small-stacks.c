// ompxray works on a stack of its own, so threads, fibers and OpenMP workers
// need no more than they do without it. Reports still name their callers.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %cc %s -DFIXED %link-ompxray -o %t.fixed
// RUN: %cc %s %link-ompxray -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: export OMP_STACKSIZE=32k
// RUN: for place in thread fiber worker; do \
// RUN:   %ompxray %t.fixed $place 2>&1 | %clean || exit 1; \
// RUN:   %ompxray --json=%t.json --trace=%t.trace %t $place 2>&1 | %check --check-prefixes=CHECK,PLAIN || exit 1; \
// RUN:   %status 66 %ompxray --races=on --waste=on %t.rebuilt $place 2>&1 | %check --check-prefixes=CHECK,REBUILT || exit 1; done
#include <omp.h>
#include <ompxray.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { Page = 4 << 10, StackSize = 16 << 10 };

struct View {
  double *cells;
  int count;
};

static volatile double sink;

static void react(const ompx_finding_t *finding, void *local) {
  const char own = 0;
  if (labs((const char *)local - &own) < StackSize)
    fputs("the callback is on the program's stack\n", stdout);
}

__attribute__((noinline)) static void step(struct View view) {
#ifdef FIXED
#pragma omp target map(to : view) map(view.cells[0 : 64])
#else
#pragma omp target map(to : view) // @launch
#endif
  view.cells[view.count - 1] = 1;
}

static void work(void) {
  char text[64];
  struct View view = {calloc(64, sizeof(double)), 64};
  ompx_set_finding_callback(react, text);
  step(view); // @call
  double *results = calloc(64, sizeof *results);
#pragma omp target map(to : results[0 : 64])
  results[0] = 1;
#ifndef FIXED
  sink = results[0]; // @read
#endif
  // The summary is written from here too.
  _Exit(ompx_describe_pointer(&view, 0, text, sizeof text) <= 0);
}

static void *startThread(void *unused) {
  work();
  return NULL;
}

int main(int argc, char **argv) {
  // The runtime itself needs more in order to load the image.
#pragma omp target
  {
  }
  setvbuf(stdout, NULL, _IONBF, 0);
  if (strcmp(argv[1], "thread") == 0) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, StackSize);
    pthread_create(&thread, &small, startThread, NULL);
    pthread_join(thread, NULL);
  } else if (strcmp(argv[1], "fiber") == 0) {
    // Inside the thread's stack, of which much is left, above a guard.
    _Alignas(Page) char memory[Page + StackSize];
    mprotect(memory, Page, PROT_NONE);
    ucontext_t fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){memory + Page, 0, StackSize};
    makecontext(&fiber, work, 0);
    setcontext(&fiber);
  } else {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1)
      work();
  }
  return 1;
}

// CHECK: [{{unmapped-member|host-memory-access}}]
// CHECK: at @launch in step
// CHECK-NEXT: called from work at @call
// CHECK: the callback is on the program's stack
// REBUILT: [stale-host-read]
// REBUILT: at @read
// PLAIN: ompxray: 1 warning in 3 launches
// REBUILT: in 3 launches
