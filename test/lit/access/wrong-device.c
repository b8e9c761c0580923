// An access to data that is mapped on another device is one error, which keeps
// the launch's kind. Release 1.0's kind for the access still suppresses it.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | FileCheck %s
// RUN: %ompxray %t.fixed 2>&1 | %clean
// CHECK: error: kernel writes host memory [wrong-device]
// CHECK: The address came from field = 0x
// CHECK: fix: add device(2) to the directive
// CHECK: ompxray: 1 error in 1 launch
// RUN: echo 'host-memory-access variable=field' > %t.supp
// RUN: %ompxray --suppressions=%t.supp %t 2>&1 | grep -F suppressed

int main(void) {
#ifdef FIXED
  int runner = 2;
#else
  int runner = 1;
#endif
  double storage[8] = {0}, *field = storage;
#pragma omp target data device(2) map(tofrom : field[0 : 8])
#pragma omp target device(runner)
  field[0] = 1;
}
