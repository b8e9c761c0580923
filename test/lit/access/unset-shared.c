// A variable that a team's threads share, and that nothing sets. A GPU keeps
// such variables outside any frame, where they are not followed.
// REQUIRES: cpu
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %t.O0 2>&1 | %check
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#ifdef FIXED
#define START = {0}
#else
#define START
#endif

int main(void) {
  int most = 0;
  // CHECK: error: kernel uses uninitialized data [uninitialized-read]
  // CHECK-NEXT: reads counts
  // CHECK: counts is the kernel's own variable
#pragma omp target teams num_teams(1) map(from : most)
  {
    int counts[4] START;
#pragma omp parallel for
    for (int i = 0; i < 32; i++) {
#pragma omp atomic
      counts[i % 4]++;
    }
    most = counts[1];
  }
  return most == 0;
}
