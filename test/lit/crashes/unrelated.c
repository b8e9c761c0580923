// Signals that have nothing to do with a kernel are left alone.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %status 139 %ompxray %t crash 2>&1 | FileCheck %s --allow-empty
// CHECK-NOT: ompxray:
#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>

static char *page;

// Pages memory in on demand, as some runtimes do.
static void unprotect(int number) {
  mprotect(page, 4096, PROT_READ | PROT_WRITE);
  signal(number, SIG_DFL);
}

int main(int argc, char **argv) {
  page = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (argc == 1)
    signal(SIGSEGV, unprotect);
  char *bytes = page;
  int value = 1;
#pragma omp target map(to : bytes[0 : argc == 1 ? 8 : 0]) map(from : value)
  value = bytes == NULL;
  return value + *(volatile char *)page + (argv == NULL);
}
