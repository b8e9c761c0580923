// A signal comes at a seeded random moment of a busy run, and its handler ends
// the process, or forks first. Every run must end, with its summary.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: for seed in $(seq 12); do \
// RUN:   timeout -s KILL 60 %ompxray %t $seed 2>&1 | %clean || exit 1; \
// RUN:   timeout -s KILL 60 %t.rebuilt $seed 2>&1 | %clean || exit 1; \
// RUN:   timeout -s KILL 60 %ompxray --trace=%t.trace %t $seed 2>&1 | %clean || exit 1; \
// RUN:   python3 -m json.tool %t.trace > /dev/null || exit 1; done
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static long ending;

static void signalAfter(long microseconds) {
  const struct itimerval soon = {.it_value = {0, microseconds}};
  setitimer(ITIMER_REAL, &soon, NULL);
}

// The stock runtime itself can hang or crash in exit() if it was interrupted,
// also in a function that it has called, such as operator delete.
static int interruptedRuntime(const ucontext_t *context) {
  void *frames[16];
  const int count = backtrace(frames, 16);
  int next = 0;
  while (next < count &&
         (greg_t)frames[next] != context->uc_mcontext.gregs[REG_RIP])
    next++;
  for (Dl_info object; next < count && dladdr(frames[next], &object); next++)
    if (!strstr(object.dli_fname, "/libc.so") &&
        !strstr(object.dli_fname, "/libompxray"))
      return !strstr(object.dli_fname, "signals.c");
  return 1;
}

static void stop(int number, siginfo_t *info, void *context) {
  if (interruptedRuntime(context)) {
    signalAfter(37);
    return;
  }
  if (ending == 0 && fork() == 0)
    _exit(0);
  wait(NULL);
  if (ending == 1)
    _exit(0);
  exit(0);
}

static void step(void) {
  double *cells = calloc(64, sizeof *cells);
#pragma omp target map(cells[0 : 64])
  for (int i = 0; i < 64; i++)
    cells[i] += 1;
  free(cells);
}

int main(int argc, char **argv) {
  const long seed = strtol(argv[1], NULL, 10);
  ending = seed % 3;
  srand(seed);
  step();
  void *first;
  backtrace(&first, 1); // The first call loads a library.
  const struct sigaction action = {.sa_sigaction = stop,
                                   .sa_flags = SA_SIGINFO};
  sigaction(SIGALRM, &action, NULL);
  signalAfter(1 + rand() % 20000);
  for (;;)
    step();
}
