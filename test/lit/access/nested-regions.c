// On a GPU, nested parallel regions make the runtime recurse, so that the
// driver cannot size the stack. The checks' larger frames still fit.
// RUN: %rebuild %cc %s -O3 -lm -o %t
// RUN: %ompxray --races=off %t 2>&1 | %clean
#include <assert.h>
#include <math.h>

enum { Rows = 64, Columns = 100 };
static float angles[Columns], lengths[Rows];

int main(void) {
  for (int column = 0; column < Columns; column++)
    angles[column] = 0.5F;
#pragma omp target teams distribute parallel for map(to : angles) map(lengths)
  for (int row = 0; row < Rows; row++) {
    float x = lengths[row], y = lengths[row];
#pragma omp parallel for simd reduction(+ : x, y)
    for (int column = 0; column < Columns; column++) {
      x += cosf(angles[column] * (float)row);
      y += sinf(angles[column] * (float)row);
    }
    lengths[row] = sqrtf(x * x + y * y);
  }
  for (int row = 0; row < Rows; row++)
    assert(fabsf(lengths[row] - Columns) < 0.1F);
}
