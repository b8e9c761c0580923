// Colour only on a terminal.
// RUN: %cc %s -o %t
// RUN: python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' %ompxray %t < /dev/null | cat -v | FileCheck %s --check-prefix=TERMINAL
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
