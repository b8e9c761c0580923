// One mistake is one finding, which lists its other variables and places. Its
// identity and its suppressions hold for another input.
// RUN: %rebuild %cc %s -o %t
// RUN: %status 66 %ompxray --json=%t.16 %t 16 2>&1 | %check
// RUN: %status 66 %ompxray --json=%t.17 --log=%t.log %t 17
// RUN: grep -c '"type":"finding"' %t.16 | grep -x 4
// RUN: %status 66 %report %t.16 %t.17 | FileCheck %s --check-prefix=MERGED
// MERGED: The same cause: right[0:n] at
// MERGED: ompxray: 3 errors and 1 warning in
//
// RUN: %report --fail-on=never --write-suppressions=%t.supp %t.16
// RUN: FileCheck %s --check-prefix=RULES --implicit-check-not='variable=""' < %t.supp
// RULES-DAG: out-of-section variable="faces[*]" function="main"
// RULES-DAG: out-of-section variable="(unnamed)" function="main" file="{{.*}}causes.c" line={{[0-9]+$}}
// RULES-DAG: host-freed-while-mapped variable="right[0:n]"
// RUN: %report --fail-on=warning --suppressions=%t.supp %t.17
// RUN: %ompxray --fail-on=warning --suppressions=%t.supp %t 18
//
// These lines are as release 1.0 wrote them for this program.
// RUN: echo 'out-of-section variable="faces[16]" function="main" file="causes.c"' > %t.old
// RUN: echo 'out-of-section variable="" function="main" file="causes.c"' >> %t.old
// RUN: echo 'out-of-section variable="spare" function="main" file="causes.c"' >> %t.old
// RUN: %ompxray --suppressions=%t.old %t 17 && %report --suppressions=%t.old %t.17
#include <omp.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  const long n = strtol(argv[1], NULL, 10);
  double *faces = calloc(n + 1, sizeof *faces);
#pragma omp target map(faces[0 : n])
  {
    ((volatile double *)faces)[n] = 1; // @first
    ((volatile double *)faces)[n] = 2; // @second
  }
  // CHECK: writes faces[16] (8 bytes) at @first
  // CHECK-NOT: @second
  free(faces);

  double *spare = omp_target_alloc(512, 0), *volatile none = NULL;
  omp_target_free(spare, 0);
#pragma omp target is_device_ptr(spare)
  spare[8] = 1;
  // CHECK-NOT: warning
  // CHECK: error: kernel writes released memory [dangling-device-pointer]
#pragma omp target map(to : none)
  *none = 1;
  // CHECK-NOT: warning
  // CHECK: error: kernel writes through a null pointer

  double *left = calloc(n, sizeof *left), *right = calloc(n, sizeof *right);
#pragma omp target enter data map(to : left[0 : n], right[0 : n])
  free(left);  // @left
  free(right); // @right
  // CHECK: warning: host memory is freed while it is mapped
  // CHECK-NOT: warning
  // CHECK: ompxray: the same cause as faces[16] at @first [out-of-section]:
  // CHECK-NEXT: faces[*] at @second
  // CHECK-NEXT: ompxray: the same cause as left[0:n] at @left [host-freed-while-mapped]:
  // CHECK-NEXT: right[0:n] at @right
  // CHECK-NEXT: ompxray: 3 errors and 1 warning in 3 launches
}
