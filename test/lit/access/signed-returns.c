// With signed return addresses, a local array that outlives its mapping is
// accepted, also below a parallel region, and one that does not is reported.
// REQUIRES: cpu && aarch64
// RUN: %rebuild %cc -mbranch-protection=standard %s -o %t
// RUN: %rebuild %cc -mbranch-protection=standard %s -DFIXED -o %t.fixed
// RUN: %status any %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// CHECK: [host-freed-while-mapped]
// CHECK: at @enter

__attribute__((noinline)) static int work(void) {
  int cells[8] = {0};
#pragma omp target enter data map(to : cells) // @enter
#pragma omp target
  cells[0] = 1;
#ifdef FIXED
#pragma omp target exit data map(from : cells)
#endif
  return cells[1];
}

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp masked
  work();
  return work();
}
