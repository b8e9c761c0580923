// A large result that is dropped is compared with the host's values only when
// the host reads there, even after later mappings have dropped others.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 0 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1 << 19, Early = N / 8, Late = N - N / 8 };
static volatile int sink;

// Of the elements below `end`, only the first and `odd` get other than 0.
static void fill(int *out, int end, int odd) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < end; i++)
    out[i] = i == 0 || i == odd;
}

static void drop(int *out, int end, int odd) {
#pragma omp target data map(alloc : out[0 : N])
  {
    fill(out, end, odd);
#ifdef FIXED
#pragma omp target update from(out[0 : end])
#endif
  }
}

int main(void) {
  // The second kernel leaves the first one's loss as it is.
  int *kept = calloc(N, sizeof *kept);
  drop(kept, N, Late);
  drop(kept, N / 2, 0);
  assert(kept[Early] == 0 && kept[Late - 1] == 0);
  // CHECK: warning: host reads an old value
  // CHECK-NEXT: [458752] {{.*}}at @kept
  sink = kept[Late] + 1; // @kept

  // This one computes what the host has, so that only its own loss counts.
  int *replaced = calloc(N, sizeof *replaced);
  drop(replaced, N, Late);
  drop(replaced, N, Early);
  assert(replaced[Late] == 0);
  // CHECK: warning: host reads an old value
  // CHECK-NEXT: [65536] {{.*}}at @replaced
  sink = replaced[Early] + 1; // @replaced

  // The host's own value ends a loss, and not the one beside it.
  int *written = calloc(N, sizeof *written);
  drop(written, N, Late);
  *(volatile int *)&written[Late + 1] = 5;
  assert(*(volatile int *)&written[Late + 1] == 5);
  // CHECK: warning: host reads an old value
  // CHECK-NEXT: [458752] {{.*}}at @written
  sink = written[Late] + 1; // @written

  // A loss that the host has overwritten does not come back with a later one.
  int *reused = calloc(N, sizeof *reused);
  drop(reused, N, Late);
  memset(reused, 1, N * sizeof *reused);
#pragma omp target data map(alloc : reused[0 : N])
  {
#pragma omp target
    reused[Late + 1] = 2;
    sink = reused[Late] + 1;
  }
  sink = reused[Late - 64] + 1;

  // CHECK: ompxray: 3 warnings in 7 launches
  free(reused);
  free(kept);
  free(replaced);
  free(written);
}
