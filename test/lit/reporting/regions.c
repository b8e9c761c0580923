// The summary counts the target regions that ran, and ompxray-report joins them
// over runs.
// RUN: %cc %s -o %t
// RUN: %ompxray --show=note --json=%t.1.json %t 2>&1 | %check --check-prefix=FIRST
// RUN: %ompxray --json=%t.2.json %t other 2>&1 | FileCheck %s --check-prefix=SECOND
// RUN: %report --show=note %t.1.json %t.2.json 2>&1 | %check --check-prefix=BOTH
// FIRST-DAG: note: the target region at @other in main never ran
// FIRST-DAG: note: the target region at @never in main never ran
// FIRST: no errors or warnings in 1 launch (1 of 3 target regions ran)
// SECOND-NOT: never ran
// SECOND: (1 of 3 target regions ran)
// BOTH-NOT: @other
// BOTH: note: the target region at @never in main never ran
// BOTH-NOT: @other
// BOTH: 2 of 3 target regions ran
int main(int argc, char **argv) {
  int value = 0;
  if (argc == 1) { // NOLINT(bugprone-branch-clone): it sees no region's body
#pragma omp target map(value)
    value = 1;
  } else if (argc == 2) {
#pragma omp target map(value) // @other
    value = 2;
  } else {
#pragma omp target map(value) // @never
    value = 3;
  }
  return value != argc;
}
