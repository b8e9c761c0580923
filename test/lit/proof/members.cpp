// Members that a constructor maps one by one share a mapping of their object.
// REQUIRES: before-llvm22
// RUN: %prove %rebuild %cxx | FileCheck %s --implicit-check-not=+#pragma
// CHECK: +#pragma omp target enter data map(to : Cells[0 : size]) map(to : Factor)
// CHECK: 0 findings left, and the run has exit status 0
struct Scaler {
  explicit Scaler(int size) : Cells(new int[size]()) {
#pragma omp target enter data map(to : Cells[0 : size]) map(alloc : Factor)
  }

  int Factor = 3;
  int *Cells;
};

int main() {
  static Scaler scaler(8);
  int result = 0;
#pragma omp target map(from : result)
  result = scaler.Cells[1] + scaler.Factor;
  return result != 3;
}
