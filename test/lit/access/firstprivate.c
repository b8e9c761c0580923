// A scalar that a data region maps is still private in a kernel with no clause.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
int main(void) {
  int total = 0, limit = 8, scratch = 0;
#pragma omp target data map(total, limit)
  {
#ifdef FIXED
#pragma omp target map(total)
#else
#pragma omp target // @launch
#endif
#pragma omp parallel for private(scratch)
    for (int i = 0; i < limit; i++) {
      scratch = i;
#pragma omp atomic
      total += scratch; // @assigned
    }
  }
  // CHECK: warning: kernel assigns a private copy of a scalar [lost-firstprivate-write]
  // CHECK-NEXT: total is assigned at @assigned in main
  // CHECK-NEXT: launched on device 0 ({{.*}}) at @launch
  // CHECK: The host reads its own copy, unchanged, at @read
  // CHECK-NEXT: add map(tofrom: total)
  // CHECK: ompxray: 1 warning in 1 launch
  return total != 0 && total != 28; // @read
}
