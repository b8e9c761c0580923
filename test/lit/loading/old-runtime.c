// ompxray stands aside under a runtime that is too old. A copy of this runtime
// under LLVM 18's file name is the test double for one.
// REQUIRES: cpu && llvm19
// RUN: %cc %s -Wl,-rpath,%t.lib -o %t
// RUN: rm -rf %t.lib && mkdir %t.lib
// RUN: cp /usr/lib/llvm-19/lib/libomptarget.so.19.1 %t.lib/libomptarget.so.18.1
// RUN: ln -s libomptarget.so.18.1 %t.lib/libomptarget.so.19.1
// RUN: env LD_LIBRARY_PATH=%t.lib:$LD_LIBRARY_PATH %status 66 %ompxray %t 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: ALL CHECKS ARE OFF: libomptarget 18 is not supported; ompxray needs LLVM 19 or later
// CHECK-NEXT: started
// CHECK: NO LAUNCH WAS CHECKED
#include <stdio.h>

int main(void) {
  int answer = 0, *unmapped = &answer;
  fputs("started\n", stderr);
#pragma omp target
  *unmapped = 42;
  return answer != 42;
}
