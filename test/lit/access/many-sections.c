// Kernels see each change to a table that is too large to be sent anew.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>

#ifdef FIXED
enum { Off = 0 };
#else
enum { Off = 1 };
#endif

enum { Rows = 600, Length = 16 };
static int rows[Rows][Length], whole[Rows * Length];

static int at(const int *row, int index) {
  int value = 0;
#pragma omp target map(from : value)
  value = row[index]; // @read
  return value;
}

int main(void) {
  int sum = 0;
  for (int r = 0; r < Rows; r++) {
    int *row = rows[r], *all = whole;
    row[1] = 1;
#pragma omp target enter data map(to : row[0 : 8], all[r * Length : 4])
    sum += r % 7 ? 0 : at(row, 1);
  }
  assert(sum == (Rows + 6) / 7);

  // CHECK: warning: kernel reads an old value
  // CHECK-NEXT: reads row[2] (4 bytes) at @read
  int *row = rows[3];
  row[2] = 5;
#pragma omp target update to(row[2 + Off : 1])
  at(row, 2);

  // CHECK: error: kernel reads outside a mapped section
  // CHECK-NEXT: reads row[4] (4 bytes) at @read
  row = rows[5];
#pragma omp target exit data map(release : row[0 : 8])
#pragma omp target enter data map(to : row[0 : 4])
  at(row, 3 + Off);

  for (int r = 0; r < Rows; r++) {
    int *all = whole;
    if (r % 50 == 0) {
#pragma omp target map(all[r * Length : 4])
      all[(long)r * Length] = 0;
    }
    row = rows[r];
#pragma omp target exit data map(release : row[0 : 4], all[r * Length : 4])
  }
  // CHECK: ompxray: 1 error and 1 warning in 100 launches
}
