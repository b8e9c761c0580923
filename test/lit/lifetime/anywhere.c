// Freeing once-mapped memory is safe in a signal handler that interrupts a
// construct, in the child of a busy process, and during exit.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: timeout 60 %ompxray %t 2>&1 | %clean
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Pages = 2000 };
static char *pages[Pages], *kept;
static atomic_int unmapped, forking = 1;

static void touch(char *bytes) {
#pragma omp target map(tofrom : bytes[0 : 8])
  bytes[0] = 1;
}

// munmap, since the C library's own free is not safe here.
static void onTimer(int number) {
  const int next = unmapped++;
  if (number && next < Pages)
    munmap(pages[next], 4096);
}

static void *forkRepeatedly(void *unused) {
  for (int round = 0; round < 50; round++) {
    const pid_t child = fork();
    if (child == 0) {
      free(kept);
      _exit(0);
    }
    while (waitpid(child, NULL, 0) < 0) {
    }
  }
  forking = 0;
  return unused;
}

__attribute__((destructor)) static void atEnd(void) { free(kept); }

int main(void) {
  touch(kept = calloc(8, 1));
  for (int page = 0; page < Pages; page++)
    touch(pages[page] = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  signal(SIGALRM, onTimer);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  while (unmapped < Pages)
    touch(kept);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);

  pthread_t forker;
  pthread_create(&forker, NULL, forkRepeatedly, NULL);
  while (forking)
    touch(kept);
  pthread_join(forker, NULL);
}
