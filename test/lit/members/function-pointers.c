// A host function's address is a note. Since LLVM 23 it is valid if the
// function is `indirect`, and only then is that the advice.
// RUN: %cc %s -o %t
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --check-prefixes=CHECK,%if before-llvm23 %{OLD%} %else %{NEW --implicit-check-not=listed%}
// OLD: note: kernel receives a host pointer [unmapped-member]
// OLD-NEXT: hooks.listed = 0x
// OLD: the host function listed
// CHECK: note: kernel receives a host pointer [unmapped-member]
// CHECK-NEXT: hooks.hostOnly = 0x
// CHECK: the host function hostOnly
// OLD: fix: take the function's address inside a target region; `indirect` has no effect before LLVM 23
// NEW: fix: declare the function `indirect`
// CHECK: no errors or warnings in 1 launch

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
