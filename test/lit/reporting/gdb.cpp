// The ompx commands, in real gdb.
// REQUIRES: cpu && gdb-calls
// RUN: %cxx %s -O0 -o %t
// RUN: %gdb -ex 'ompx tables' -ex 'set breakpoint pending on' -ex 'break pause' -ex run -ex up \
// RUN:   -ex 'ompx tables' -ex 'ompx describe cells + 2' -ex 'ompx describe -d 9 cells' \
// RUN:   -ex 'ompx captures body' -ex 'ompx captures nothing' \
// RUN:   -ex 'break pthread_mutex_unlock' -ex continue -ex delete -ex 'ompx tables' \
// RUN:   -ex continue --args %ompxray %t 2>&1 | %check
// CHECK: ompxray: the program is not running
// CHECK: device 0 (CPU): 1 mapping, 64 bytes
// CHECK: cells[0:8], mapped at @mapped
// CHECK: is a host address: 16 bytes into cells[0:8]
// CHECK: ompxray: device 9 does not exist
// CHECK-NEXT: body.cells (double *): 0x{{.*}} is a host address: the start of cells[0:8]
// CHECK-NEXT: body.view.base (double *): 0x{{.*}} is host stack memory
// CHECK-NEXT: body.view.size (int) = 3
// CHECK-NEXT: ompxray: No symbol "nothing"
// CHECK: ompxray: a stopped thread holds a lock of ompxray
// CHECK: exited normally
//
// RUN: %gdb -ex 'break pause' -ex run -ex 'ompx tables' -ex kill %t 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: ompxray: the library is not loaded
struct View {
  double *base;
  int size;
};

static void pause() {}

int main() {
  double *cells = new double[8](), local[3] = {};
  const View view{local, 3};
  const auto body = [=] { return *cells + *view.base; };
#pragma omp target enter data map(to : cells[0 : 8]) // @mapped
  pause();
#pragma omp target exit data map(delete : cells[0 : 8])
  const double sum = body();
  delete[] cells;
  return sum != 0;
}
