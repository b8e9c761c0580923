// The API, waste, suppressions and SARIF serve OpenACC as they do OpenMP.
// REQUIRES: cpu
// RUN: %rebuild-gcc -fopenacc -O1 %s -o %t
// RUN: %ompxray --waste=on --json=%t.json %t 2>&1 | %check
// CHECK: field[0:N]
// CHECK: it is mapped: 1
// CHECK: [stale-host-read]
// CHECK: wasted transfers and allocations
// CHECK: field {{.*}}reports.c:{{[0-9]+}} [redundant-transfer]
// CHECK-NEXT: map it once, with a data region around the loop
// RUN: cd %S && %report --sarif=%t.sarif %t.json > /dev/null 2>&1; FileCheck %s --check-prefix=SARIF < %t.sarif
// SARIF: #pragma acc update self(field[0 : N])
// RUN: echo 'stale-host-read variable="field*"' > %t.supp
// RUN: %ompxray --suppressions=%t.supp %t 2>&1 | FileCheck %s --check-prefix=QUIET
// QUIET: no errors or warnings in 5 launches
#include <ompxray.h>

#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 16 };

static void advance(double *field) {
#pragma acc parallel loop copy(field[0 : N])
  for (int i = 0; i < N; i++)
    field[i] += 1;
}

int main(void) {
  double *field = calloc(N, sizeof *field);
  for (int step = 0; step < 4; step++)
    advance(field);
#pragma acc data copy(field[0 : N])
  {
    ompx_fdump_mapping_tables(stderr, OMPX_ALL_DEVICES, OMPX_FORMAT_TEXT);
    fprintf(stderr, "it is mapped: %d\n", ompx_get_mappings(0, NULL, 0));
    advance(field);
    printf("%g\n", field[1]);
  }
  free(field);
}
