// A loop that never ends on the zeros of skipped reads is stopped.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -o %t
// RUN: %status %if aarch64 %{133%} %else %{132%} %t 2>&1 | FileCheck %s
// CHECK: error: kernel reads outside a mapped section [out-of-section]
// CHECK-NEXT: reads keys[4] (4 bytes)
// CHECK: not checked: the rest of the program: a kernel made 16 million bad accesses
// CHECK: ompxray: 1 error in 1 launch
int main(void) {
  int keys[4] = {1, 2, 3, 4};
  long at = 0;
#pragma omp target map(at)
  while (keys[at] != 5)
    at++;
}
