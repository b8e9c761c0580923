// HSA reports a fault on a thread of its own, and it is still blamed on the
// kernel. An abort by a thread of the program's is not.
// RUN: %cc %s -o %t
// RUN: %status 134 %ompxray %t nowait 2>&1 | %check
// RUN: %status 134 %ompxray %t 2>&1 | FileCheck %s --check-prefix=OWN --allow-empty
// CHECK: error: the runtime aborted {{.*}} [kernel-fault]
// CHECK: at @launch in main
// OWN-NOT: kernel-fault
#include <pthread.h>
#include <stdlib.h>

static void *giveUp(void *nothing) { abort(); }

int main(int argc, char **argv) {
  const long nowhere = argc > 1 ? 0x123450000 : 0;
#pragma omp target nowait // @launch
  if (nowhere)
    *(volatile int *)nowhere = 1; // NOLINT(performance-no-int-to-ptr)
#pragma omp taskwait
  pthread_t thread;
  pthread_create(&thread, 0, giveUp, 0);
  pthread_join(thread, 0);
}
