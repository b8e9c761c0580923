// Whatever becomes of the reports, the program's own file and status are
// intact.
// RUN: %cc %s %link-ompxray -o %t
//
// A full disk, and a limit on file sizes.
// RUN: %ompxray --json=/dev/full --log=/dev/full %t %t.data 2>&1 | FileCheck %s --check-prefixes=FULL,ALL
// RUN: %ompxray --json=%t.json %t %t.data limit 2>&1 | FileCheck %s --check-prefixes=LIMIT,ALL
// FULL: cannot write /dev/full: No space left on device; findings go to stderr
// LIMIT: cannot write {{.*}}.json: File too large
// ALL: 200 warnings in 1 launch
//
// A stderr that is closed, from the start or later, or that nobody reads.
// RUN: %ompxray %t %t.data 2>&- && diff %t.data <(echo result)
// RUN: %ompxray %t %t.data close && diff %t.data <(echo result)
// RUN: %ompxray %t %t.data 2>&1 | true
//
// A kill.
// RUN: %status 137 %ompxray --log=/dev/null --json=%t.json %t %t.data kill
// RUN: %json %t.json | grep -c type=finding | grep -x 101
#include <ompxray.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

int main(int argc, char **argv) {
  const char *mode = argv[argc - 1];
  if (strcmp(mode, "close") == 0)
    fclose(stderr);
  FILE *data = fopen(argv[1], "w");
  int ran = 0;
#pragma omp target map(from : ran)
  ran = 1;
  if (strcmp(mode, "limit") == 0)
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, 4096});
  for (int i = 0; i < 200; i++) {
    char name[16];
    snprintf(name, sizeof name, "pointer%d", i);
    ompx_validate_pointer(name, 0, name);
    if (i == 100 && strcmp(mode, "kill") == 0)
      raise(SIGKILL);
  }
  fputs("result\n", data);
  return fclose(data) != 0 || !ran;
}
