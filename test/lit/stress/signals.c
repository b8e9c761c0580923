// A signal comes at a seeded random moment of a busy run, and its handler ends
// the process, or forks first. Every run must end, with its summary.
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: for seed in $(seq %if cpu %{12%} %else %{3%}); do \
// RUN:   timeout -s KILL 60 %ompxray %t $seed 2>&1 | %clean || exit 1; \
// RUN:   timeout -s KILL 60 %t.rebuilt $seed 2>&1 | %clean || exit 1; \
// RUN:   timeout -s KILL 60 %ompxray --trace=%t.trace %t $seed 2>&1 | %clean || exit 1; \
// RUN:   python3 -m json.tool %t.trace > /dev/null || exit 1; done
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static long ending;

// NOLINTBEGIN(bugprone-signal-handler): what batch jobs do
static void stop(int number) {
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
  signal(SIGALRM, stop);
  const struct itimerval soon = {.it_value = {0, 1 + rand() % 20000}};
  setitimer(ITIMER_REAL, &soon, NULL);
  for (;;)
    step();
}
// NOLINTEND(bugprone-signal-handler)
