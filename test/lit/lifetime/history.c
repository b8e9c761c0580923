// Did it copy? The history tells, also after the mapping has gone.
// RUN: %cc %s %link-ompxray -o %t
// RUN: %t | %check
#include <ompxray.h>

static int counts[32];

static void describe(void) {
  char text[2048];
  ompx_describe_pointer(counts, 0, text, sizeof text);
  puts(text);
}

int main(void) {
#pragma omp target enter data map(to : counts)    // @enter
#pragma omp target enter data map(alloc : counts) // @again
  for (int step = 0; step < 5; step++) {
#pragma omp target map(tofrom : counts) // @launch
    counts[0]++;
  }
  ompx_fdump_mapping_tables(stdout, 0, OMPX_FORMAT_TEXT);
  // CHECK: counts, mapped at @enter; copied in at @enter, out never
  describe();
  // CHECK: History, oldest first: copied to the device at @enter; count raised to 2 at @again;
  // CHECK-SAME: NOT copied to the device at @launch, as it was present (5 times);
  // CHECK-SAME: NOT copied to the host at @launch, as it was still referenced (5 times).
#pragma omp target update from(counts) // @update
  ompx_fdump_mapping_tables(stdout, 0, OMPX_FORMAT_TEXT);
  // CHECK: copied in at @enter, out at @update
#pragma omp target exit data map(delete : counts) // @exit
  describe();
  // CHECK: It used to be covered by counts {{.*}} copied to the host at @update; count lowered to 0 at @exit.
}
