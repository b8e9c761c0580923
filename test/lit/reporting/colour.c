// Colour only on a terminal.
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: script -qec "%ompxray %t" /dev/null < /dev/null | cat -v | FileCheck %s --check-prefix=TERMINAL
// RUN: %ompxray %t 2>&1 | cat -v | FileCheck %s --check-prefix=PIPE
// TERMINAL: ompxray: {{\^..1m\^..35m}}warning{{\^..0m}}:
// PIPE: ompxray: warning:
#include "guard.h"

int main(void) {
  int use = usePointers, storage[4], *stray = storage;
#pragma omp target
  if (use)
    *stray = 1;
}
