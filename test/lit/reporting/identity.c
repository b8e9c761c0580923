// A baseline matches with the sources and without them, wherever it was made.
// REQUIRES: cpu && !sanitized
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s app.c
// RUN: %rebuild %cc app.c -o app
// RUN: %status 66 %ompxray --show=note --json=with.json ./app 2>&1 | FileCheck %s --check-prefix=NAMED
// NAMED: reads left[8]
// NAMED: reads right[8]
// NAMED: src = {{.*}} (left)
// RUN: echo '* variable=left' > stored.supp && echo '* variable=right' >> stored.supp
// RUN: %ompxray --suppressions=stored.supp ./app 2>&1 | FileCheck %s --check-prefix=KNOWN
// RUN: %status 66 %report --write-suppressions=with.supp with.json
//
// RUN: mv app.c hidden
// RUN: %status 66 %ompxray --show=note --json=without.json ./app 2>&1 | FileCheck %s --check-prefix=COUNTED
// RUN: %status 66 %report with.json without.json | FileCheck %s --check-prefix=COUNTED
// COUNTED: ompxray: 3 errors in
// RUN: %status 66 %report --write-suppressions=without.supp without.json
// RUN: cmp with.supp without.supp
// RUN: %ompxray --suppressions=with.supp ./app 2>&1 | FileCheck %s --check-prefix=KNOWN
// RUN: mv hidden app.c
// RUN: %ompxray --suppressions=without.supp ./app 2>&1 | FileCheck %s --check-prefix=KNOWN
//
// Names that the binary has hold wherever their lines move to.
// RUN: sed -i 1i// app.c && %rebuild %cc app.c -o app
// RUN: %ompxray --suppressions=without.supp ./app 2>&1 | FileCheck %s --check-prefix=KNOWN
// KNOWN: no errors or warnings in 2 launches ({{[0-9]+}} suppressed)
#include <omp.h>

int main(int count, char **words) {
  (void)words;
  int *left = omp_target_alloc(32, 0), *right = omp_target_alloc(32, 0);
  int past = 7 + count, all[16];
#pragma omp target is_device_ptr(left, right)
  left[0] = right[0] = 1;
#pragma omp target is_device_ptr(left, right)
  left[0] = left[past] + right[past];
  omp_target_memcpy(all, left, 9 * sizeof(int), 0, 0, omp_get_initial_device(),
                    0);
  omp_target_free(left, 0);
  omp_target_free(right, 0);
}
