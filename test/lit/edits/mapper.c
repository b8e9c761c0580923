// LLVM 19 copies a present struct that has a mapper again, which detaches its
// pointer. That is not the mapper's fault.
// REQUIRES: llvm19
// RUN: %prove %cc | FileCheck %s
// CHECK: +#pragma omp target map(alloc: table)
// CHECK: 0 findings left, and the run has exit status 0
#include <stdlib.h>

typedef struct {
  int Count;
  double *Values;
} Table;
#pragma omp declare mapper(Table t) map(t, t.Values[0 : t.Count])

int main(void) {
  Table table = {32, calloc(32, sizeof(double))};
#pragma omp target enter data map(to : table)
#pragma omp target
  table.Values[0]++;
#pragma omp target exit data map(from : table)
  return table.Values[0] != 1;
}
