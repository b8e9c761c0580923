// A kernel's own variables and private copies start without a value.
// RUN: %rebuild %cc %s -O0 -o %t.O0
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 66 %t.O0 2>&1 | %check
// RUN: %status 66 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// RUN: %ompxray --access=bounds %t 2>&1 | FileCheck %s --check-prefix=BOUNDS
// BOUNDS: no errors or warnings in 5 launches
#ifdef FIXED
#define START = {0}
#define COPY firstprivate
#else
#define START
#define COPY private
#endif

// NOLINTBEGIN(clang-diagnostic-*)
enum { N = 32 };
static volatile int sink, levels = 6;

struct Cell {
  char kind;
  unsigned alive : 1, age : 3;
  double mass, spare;
};

int main(void) {
  const int depth = levels;
  int in[N], out[N], base = 1, total = 0;
  for (int i = 0; i < N; i++)
    in[i] = i;

  // CHECK: A kernel computed it from column, at @column
  // CHECK: column is the kernel's own variable or private copy, and nothing has set it.
#pragma omp target teams distribute parallel for map(to : in) map(from : out)
  for (int i = 0; i < N; i++) {
    int column START;
    for (int k = 0; k < depth; k++)
      column += in[k]; // @column
    out[i] = column;
  }
  sink = out[3];

  // CHECK: reads bins at @bins
  // CHECK: The value, or a result of it, is used at @full.
#pragma omp target teams distribute parallel for map(to : in) map(from : out)
  for (int i = 0; i < N; i++) {
    int bins[8] START;
    for (int k = 0; k < depth; k++)
      bins[in[k] % 8]++;                  // @bins
    for (int k = 0; k < bins[i % 4]; k++) // @full
      out[i] = in[k];
  }

  // CHECK: reads base at @base
  // CHECK: write firstprivate
#pragma omp target teams distribute parallel for COPY(base) reduction(+ : total)
  for (int i = 0; i < N; i++)
    total += base * i; // @base
  sink = total;

  // Members, bit-fields and padding that stay unset are only copied.
  struct Cell cells[N];
#pragma omp target teams distribute parallel for map(from : cells)
  for (int i = 0; i < N; i++) {
    struct Cell made;
    double best;
    made.kind = 1;
    made.alive = i % 2;
    if (made.alive)
      best = i;
    made.mass = best;
    cells[i] = made;
  }
#pragma omp target map(to : cells) map(from : total)
  total = cells[1].alive ? (int)cells[1].mass : 0;
  sink = total + cells[2].kind + cells[2].alive;
  // CHECK: ompxray: 3 errors in 5 launches
}
// NOLINTEND(clang-diagnostic-*)
