// A correct program stays correct, although it gets a warning, and although the
// host alone agrees with the edit: its reference starts from the input that it
// has kept.
// RUN: %prove %rebuild %cc -DREPORT='puts(error ? "FAIL" : "PASS")' \
// RUN:   | FileCheck %s -DWHY="its own check does worse: it no longer prints 'PASS'"
// RUN: %prove %rebuild %cc -DREPORT='printf("max error %%d\n", error)' \
// RUN:   | FileCheck %s -DWHY="it prints 'max error 3' in place of 'max error 0'"
// RUN: %prove %rebuild %cc -DREPORT='printf("%%d, expected %%d\n", place[1], error + 3)' \
// RUN:   | FileCheck %s -DWHY="the old values may be meant: it prints '3, expected 6'"
// RUN: %prove %rebuild %cc -DREPORT='return error != 0' \
// RUN:   | FileCheck %s -DWHY="the run has exit status 1, and had exit status 0"
// RUN: %prove %rebuild %cc -DREPORT='puts(error == 7 ? "PASS" : "FAIL")' \
// RUN:   | FileCheck %s -DWHY="the program still fails, and on the host alone too"
// RUN: cmp %s %t.dir/correct.c && %t.dir/program
//
// CHECK: left for you: speed[1] at correct.c
// CHECK-NEXT: tried to write map(tofrom: speed) {{.*}}[[WHY]]
// CHECK: made 0 proven edits
// CHECK-NEXT: status 1
#include <stdio.h>
#ifndef REPORT
#define REPORT return error
#endif

int main(void) {
  int speed[4] = {0}, place[4] = {0};
#pragma omp target map(to : speed) map(tofrom : place)
  place[1] += speed[1] += 3;
  const int error = speed[1] + 3 - place[1];
  REPORT;
}
