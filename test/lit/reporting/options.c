// Repeats, JSON, logs, exit status, halting and suppressions.
// UNSUPPORTED: sanitized
// RUN: %cc %s -o %t
// RUN: %ompxray %t 2>&1 | %check --check-prefix=TEXT --implicit-check-not=warning:
// RUN: %ompxray --json=%t.json --log=%t.log %t 2>&1 | FileCheck %s --check-prefix=ONLY-OWN --implicit-check-not=ompxray
// RUN: cat %t.log | %check --check-prefix=TEXT
// RUN: %json %t.json | %check --check-prefix=JSON
// RUN: %ompxray --json %t.json --show=error %t && %json %t.json | FileCheck %s --check-prefix=HIDDEN
//
// RUN: %status 66 %ompxray --fail-on=warning %t 2>&1 | FileCheck %s --check-prefix=ONLY-OWN
// RUN: %status 9 env OMPXRAY_OPTIONS=fail-on=WARNING:exit-code=9 %ompxray %t
// RUN: %status 3 %ompxray --fail-on=warning %t 3
// RUN: %status 66 %ompxray --halt-on=warning %t 2>&1 | FileCheck %s --check-prefix=HALT --implicit-check-not=finished
//
// RUN: printf '\xef\xbb\xbf# ours\r\n\r\nUnmapped-Zero-Length-Section variable=str* file=options.c\r\n' > %t.supp
// RUN: %ompxray --fail-on=warning --suppressions=%t.supp %t 2>&1 | FileCheck %s --check-prefix=SUPPRESSED
// RUN: %ompxray --disable=unmapped-zero-length-section %t 2>&1 | FileCheck %s --check-prefixes=DISABLED,SUPPRESSED
//
// RUN: %ompxray --log=/nonexistent/log %t 2>&1 | %check --check-prefixes=UNWRITABLE,TEXT
// RUN: env LD_PRELOAD=%library OMPXRAY_OPTIONS=log=/nonexistent/log %t 2>&1 | %check --check-prefixes=UNWRITABLE,TEXT
// RUN: rm -rf %t.d && mkdir %t.d && env PMI_RANK=5 %ompxray --json='%t.d/a:b "c" %%r.%%p' %t && ls %t.d | FileCheck %s --check-prefix=NAMED
// RUN: %ompxray --json=%t.json sh -c '%t; %t' && grep -c '"summary"' %t.json | grep -x 2
#include "guard.h"
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int use = usePointers, storage[4], *stray = storage;
  for (int round = 0; round < 5; round++) {
#pragma omp target // @launch
    if (use)
      *stray = 1;
  }
  printf("finished\n");
  return argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
}

// UNWRITABLE: ompxray: cannot write /nonexistent/log: No such file or directory; findings go to stderr
// TEXT: ompxray: warning: kernel receives a host pointer
// TEXT: ompxray: 5 times: stray at @launch [unmapped-zero-length-section]
// TEXT-NEXT: ompxray: 1 warning in 5 launches
// ONLY-OWN: finished
// JSON: schema=1 type=finding kind=unmapped-zero-length-section severity=warning variable=stray device=0 address=0x{{[0-9a-f]+}} location=@launch in main related=[launched @launch in main{{.*}}] message={{.+}} fix={{.+}} id=1
// JSON-NEXT: schema=1 type=summary launches=5 errors=0 warnings=1 notes=0 suppressed=0 checks_off=[] unchecked_launches=0 kernels={{.*}} repeats=[id=1 count=5]
// HIDDEN-NOT: type=finding
// HIDDEN: type=summary launches=5 errors=0 warnings=1
// HALT: stopping, as halt-on=warning asks
// HALT-NEXT: 1 warning in 1 launch
// DISABLED: not checked: unmapped-zero-length-section: the disable option names it
// SUPPRESSED: no errors or warnings in 5 launches (1 suppressed)
// NAMED: a:b "c" 5.{{[0-9]+$}}
