// A host function's address is a note, unless the function is `indirect`.
// RUN: %cc %s -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --implicit-check-not=listed
// CHECK: note: kernel receives a host pointer [unmapped-member]
// CHECK-NEXT: hooks.hostOnly = 0x
// CHECK: the host function hostOnly
// CHECK: no errors or warnings in 1 launch (1 note)

int listed(void) { return 1; }
#pragma omp declare target to(listed) indirect

int hostOnly(void) { return 2; }

int main(void) {
  struct {
    int (*listed)(void), (*hostOnly)(void);
  } hooks = {listed, hostOnly};
  int same = 1;
#pragma omp target map(to : hooks) map(from : same)
  same = hooks.listed == hooks.hostOnly;
  return same;
}
