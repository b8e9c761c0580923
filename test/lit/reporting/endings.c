// However a run ends, its status and its report tell the truth.
// REQUIRES: cpu
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: for ending in _exit _Exit quick_exit; do \
// RUN:   %status 66 %ompxray --fail-on=warning %t $ending 2>&1 | grep -x 'ompxray: 1 warning in 2 launches' || exit 1; \
// RUN:   %ompxray %t $ending || exit 1; done
// RUN: %status 66 %ompxray --fail-on=warning %t vfork 2>&1 | grep -c 'warning in' | grep -x 1
//
// RUN: %status 137 %ompxray --json=%t.json %t kill
// RUN: %report %t.json 2>&1 | FileCheck %s --implicit-check-not='no kernel launch'
// CHECK: ompxray: 1 warning in an unknown number of launches
// CHECK-NEXT: ompxray: THE RUN WAS CUT SHORT: 1 process left no summary
// RUN: %ompxray --json=%t.whole %t return && %report --fail-unchecked=on %t.whole
// RUN: %status 66 %report --fail-unchecked=on %t.whole %t.json
// RUN: : > %t.empty && %report %t.empty && %status 66 %report --fail-unchecked=on %t.empty
//
// RUN: %ompxray --fail-unchecked=on --host-objects=off --disable=wrong-device %t return
// RUN: env OMP_TOOL=disabled %status 66 %ompxray --fail-unchecked=on --json=%t.off %t return
// RUN: %status 66 %report --fail-unchecked=on %t.off
// RUN: env OMP_TARGET_OFFLOAD=disabled %status 66 %ompxray --fail-unchecked=on %t return
// RUN: %status 66 %ompxray --fail-unchecked=on %t fallback 2>&1 | FileCheck %s --check-prefix=UNMET
// RUN: %status 66 %ompxray --fail-unchecked=on --access=all %t return 2>&1 | FileCheck %s --check-prefix=UNMET
// UNMET: ompxray: not checked:
// UNMET: ompxray: failing, as fail-unchecked asks: a check that was asked for did not run
//
// A script answers for the programs that it runs, and its other commands are
// left alone.
// RUN: %ompxray --fail-unchecked=on sh -ec 'env true; %t return; env true'
// RUN: %status 66 %ompxray --fail-unchecked=on sh -c '%t fallback; true'
// RUN: %status 66 %ompxray --fail-unchecked=on true 2>&1 | grep 'no launch was checked'
//
// RUN: for gap in , ' ' ';' ' --'; do \
// RUN:   OMPXRAY_OPTIONS="json=%t.joined${gap}fail-on=warning" %status 66 %ompxray %t return || exit 1; done
// RUN: %status 2 %ompxray --json=%t.joined,fail-on=warning %t return
// RUN: mkdir -p %t.d/a,log=on && cd %t.d/a,log=on && %ompxray --json=nx=4,ny=8 %t return && test -s nx=4,ny=8
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *ending = argv[1];
  int *cells = calloc(4, sizeof *cells);
  for (int step = 0; step < 2; step++) {
#pragma omp target device(                                                     \
        step && !strcmp(ending, "fallback") ? omp_get_initial_device() : 0)
    cells[0] = 1;
  }
  if (!strcmp(ending, "vfork") &&
      vfork() == 0) // NOLINT(bugprone-unsafe-functions)
    _exit(0);
  if (!strcmp(ending, "_exit"))
    _exit(0);
  if (!strcmp(ending, "_Exit"))
    _Exit(0);
  if (!strcmp(ending, "quick_exit"))
    quick_exit(0);
  if (!strcmp(ending, "kill"))
    raise(SIGKILL);
  free(cells);
}
