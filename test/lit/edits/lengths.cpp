// A length is the user's own expression, and holds where the clause goes.
// RUN: %mend %rebuild %cxx | FileCheck %s
// Without a rebuild, only a loop's bound can give it.
// RUN: %mend %cxx -DPLAIN | FileCheck %s --check-prefix=PLAIN
#include <cstdlib>
#include <vector>

static void touch(double *cells, int rows, int columns, int decoy) {
  // CHECK: +#pragma omp target map(tofrom: cells[0:rows * columns])
  // PLAIN: +#pragma omp target map(tofrom: cells[0:rows * columns])
#pragma omp target
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      cells[row * columns + column] += decoy;
}

#ifndef PLAIN
template <class Value> static void calledOnce(Value *data, int count) {
  // CHECK: +#pragma omp target map(tofrom: data[0:count])
#pragma omp target
  data[count - 1]++;
}

struct Field {
  int Size = 24;
  float *Values = new float[24]();

  void scale() {
    // CHECK: +#pragma omp target teams distribute map(tofrom: this->Values[0:Size])
#pragma omp target teams distribute
    for (int i = 0; i < Size; i++)
      Values[i] += 2;
  }
};

static bool others(int n) {
  const std::size_t Bytes = sizeof(long) * (n + 1);
  auto *sized = static_cast<long *>(std::calloc(1, Bytes));
  // CHECK: +#pragma omp target map(tofrom: sized[0:n + 1])
#pragma omp target
  sized[n]++;
  std::vector<int> owner(n);
  int *view = owner.data();
  // CHECK: +#pragma omp target map(tofrom: view[0:owner.size()])
#pragma omp target
  view[1]++;
  int *fresh = new int[n]();
  calledOnce(fresh, n);
  Field field;
  field.scale();
  const bool IsRight =
      sized[n] + view[1] + fresh[n - 1] + field.Values[23] == 5;
  std::free(sized);
  delete[] fresh;
  delete[] field.Values;
  return IsRight;
}
#endif

// CHECK: ompxray: no errors or warnings in 5 launches
// PLAIN: ompxray: no errors or warnings in 1 launch
int main(int count, char **) {
  const int Height = 4 * count, Width = 8 * count;
  // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result)
  auto *grid = new double[Height * Width]();
  touch(grid, Height, Width, 32);
  bool isRight = grid[31] == 32;
  delete[] grid;
#ifndef PLAIN
  isRight &= others(40);
#endif
  return !isRight;
}
