// A data file that takes a descriptor's number gets nothing of ours. A stderr
// that the program redirects on purpose gets the report.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: for way in close all; do for log in --log=/dev/stderr --log=/dev/fd/1 ''; do \
// RUN:   %status 66 %ompxray --fail-on=warning $log --json=%t.json %t $way %t.data || exit 1; \
// RUN:   diff %t.data <(echo result) && grep -q '"type":"summary"' %t.json || exit 1; done; done
// RUN: %status 66 %ompxray --fail-on=warning %t exec %t.data
// RUN: diff %t.data <(echo result)
// RUN: for way in freopen dup2; do \
// RUN:   %ompxray %t $way %t.log && FileCheck %s < %t.log || exit 1; done
// RUN: %ompxray %t vfork /dev/null 2>&1 | FileCheck %s
// CHECK: ompxray: warning: kernel receives a host pointer
// CHECK: ompxray: 1 warning in 1 launch
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *way = argv[1], *path = argv[2];
  const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND;
  int data = -1;
  if (strcmp(way, "close") == 0) {
    close(STDERR_FILENO);
    data = open(path, flags, 0644);
  } else if (strcmp(way, "exec") == 0) {
    close(STDERR_FILENO);
    open(path, flags, 0644);
    execl(argv[0], argv[0], "inherited", path, NULL);
  } else if (strcmp(way, "inherited") == 0) {
    data = STDERR_FILENO;
  } else if (strcmp(way, "all") == 0) {
    for (int descriptor = 0; descriptor < 256; descriptor++)
      close(descriptor);
    data = open(path, flags, 0644);
    for (int descriptor = 1; descriptor < 256; descriptor++)
      dup(data);
  } else if (strcmp(way, "freopen") == 0) {
    freopen(path, "w", stderr);
  } else if (strcmp(way, "dup2") == 0) {
    dup2(open(path, flags, 0644), STDERR_FILENO);
  } else if (vfork() == 0) { // NOLINT(bugprone-unsafe-functions)
    dup2(open(path, flags, 0644), STDERR_FILENO);
    _exit(0);
  }
  int *cells = calloc(4, sizeof *cells);
#pragma omp target
  cells[0] = 1;
  free(cells);
  return data >= 0 && write(data, "result\n", 7) != 7;
}
