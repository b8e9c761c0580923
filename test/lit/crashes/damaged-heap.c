// A crash is reported although the heap is damaged, and the allocator's lock
// is held.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %ompxray %t nothing 2>&1 | %clean
//
// RUN: %status 134 %ompxray %t inside 2>&1 | %check --check-prefix=INSIDE
// INSIDE: ompxray: error: the program crashed while a kernel ran [kernel-fault]
// INSIDE-NEXT: SIGABRT in the target region in main at @launch
// INSIDE: ompxray: 1 error in 1 launch
//
// RUN: %status 134 %ompxray %t later 2>&1 | %check --check-prefix=LATER
// LATER: ompxray: the program crashed inside the allocator or ompxray, {{.*}} launched at @launch
// LATER-NOT: no errors
//
// The loader's records are lost too, so abort must be bound by then.
// RUN: env LD_BIND_NOW=1 %status %if aarch64 %{any%} %else %{134%} %ompxray %t everything 2>&1 | FileCheck %s --check-prefix=EVERYTHING
// EVERYTHING: ompxray: error: the program crashed, and its memory is {{.*}} [kernel-fault]
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *doNothing(void *unused) { return NULL; }

int main(int argc, char **argv) {
  // The allocator takes its lock only once there has been a second thread.
  pthread_t thread;
  pthread_create(&thread, NULL, doNothing, NULL);
  pthread_join(thread, NULL);

  enum { Size = 4096 };
  const char when = argv[1][0];
  char *volatile block = malloc(Size), *volatile neighbour = malloc(Size);
  // As numbers, since a bad index would leave no pointer to suspect either.
  const uintptr_t begin = (uintptr_t)block, end = (uintptr_t)sbrk(0);
  // This gives the next block an impossible size, which free() checks.
#pragma omp target // @launch
  if (when != 'n') {
    char *volatile own = (char *)begin;
    memset(own, 0x41, when == 'e' ? end - begin : Size + 16);
    if (when == 'i')
      free(own);
    if (when == 'e')
      abort();
  }
  free(block);
  free(neighbour);
}
