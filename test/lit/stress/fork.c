// Children fork off while other threads are inside ompxray. They use it, and
// then exit or become another program.
// REQUIRES: cpu
// RUN: %cc %s %link-ompxray -o %t
// RUN: %ompxray --json=%t.json %t 2>&1 | FileCheck %s --implicit-check-not=ompxray
// RUN: %json %t.json | grep -c type=summary | grep -x 11
// CHECK-COUNT-10: ompxray: no errors or warnings in 1 launch{{$}}
// CHECK: ompxray: no errors or warnings in {{[0-9]+}} launches{{$}}
#include <ompxray.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int finished;

static int launch(void) {
  int *cell = calloc(1, sizeof *cell);
#pragma omp target map(cell[0 : 1])
  *cell = 1;
  const int wrong = *cell != 1;
  free(cell);
  return wrong;
}

static void *keepBusy(void *unused) {
  while (!finished)
    launch();
  return NULL;
}

int main(int argc, char **argv) {
  int wrong = launch();
  if (argc > 1)
    return wrong;
  pthread_t busy[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&busy[i], NULL, keepBusy, NULL);
  for (int round = 0; round < 50; round++) {
    const pid_t child = fork();
    if (child == 0) {
      // libomptarget's own locks may be held for good now, so it is not called.
      if (ompx_get_mappings(0, NULL, 0) < 0)
        _exit(1);
      if (round % 5 == 0)
        execl(argv[0], argv[0], "child", NULL);
      _exit(0);
    }
    int status = 1;
    waitpid(child, &status, 0);
    wrong |= status != 0 || launch();
  }
  finished = 1;
  for (int i = 0; i < 2; i++)
    pthread_join(busy[i], NULL);
  return wrong;
}
