// Without a rebuild, libomp may give a kernel less than it asks for.
// REQUIRES: cpu
// RUN: %cc %s -o %t
// RUN: %rebuild %cc %s -o %t.rebuilt
// RUN: env KMP_TEAMS_THREAD_LIMIT=2 %status any %ompxray %t 2>&1 | %check
// RUN: env KMP_TEAMS_THREAD_LIMIT=2 %t.rebuilt 2>&1 | %clean
// CHECK: ompxray: not checked: {{.*}} got 2 x 1 (teams x threads) in place of 50 x 64, at @launch
#include <omp.h>

int main(void) {
  int count = 0;
#pragma omp target teams num_teams(50) thread_limit(64) map(count) // @launch
#pragma omp parallel
#pragma omp atomic
  count++;
  return count != 50 * 64;
}
