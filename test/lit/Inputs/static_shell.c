// A static program, which loads no library. It runs its argument as a shell
// command and ignores the result, as a careless driver would. With a second
// argument it then waits, and ends with 7 at SIGUSR1.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void stop(int number) { _exit(7); }

int main(int argc, char **argv) {
  signal(SIGUSR1, stop);
  system(argv[1]);
  if (argc > 2)
    pause();
  return 0;
}
