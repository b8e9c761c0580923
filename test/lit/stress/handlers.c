// A handler whose signal ompxray has held back sees what it would have seen,
// and a reader that has stalled does not keep the process from ending.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: rm -f %t.fifo && mkfifo %t.fifo && exec 5<> %t.fifo
// RUN: %if llvm19 %{ timeout -s KILL 60 %ompxray %t stalled 2> %t.fifo %}
#include <fcntl.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t calls, value;

static void note(int number, siginfo_t *info, void *context) {
  calls++;
  value = info->si_code == SI_TIMER ? info->si_value.sival_int : -1;
}

static void fillStderr(void) {
  fcntl(STDERR_FILENO, F_SETFL, O_NONBLOCK);
  while (write(STDERR_FILENO, "full", 4) > 0) {
  }
  fcntl(STDERR_FILENO, F_SETFL, 0);
}

int main(int argc, char **argv) {
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                           .sigev_signo = SIGUSR1,
                           .sigev_value.sival_int = 42};
  timer_t timer;
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  for (int round = 1; round <= 100; round++) {
    struct sigaction once = {.sa_sigaction = note,
                             .sa_flags =
                                 SA_SIGINFO | SA_RESETHAND | SA_NODEFER},
                     seen;
    sigaction(SIGUSR1, &once, NULL);
    sigaction(SIGUSR1, NULL, &seen);
    const struct itimerspec soon = {.it_value = {0, 7000L * round}};
    timer_settime(timer, 0, &soon, NULL);
    do {
#pragma omp target map(round)
      round += 0;
    } while (calls < round);
    if (seen.sa_sigaction != note || calls != round || value != 42 ||
        signal(SIGUSR1, SIG_IGN) != SIG_DFL)
      return 1;
  }
  if (argc > 1)
    fillStderr();
}
