// References and strings in *this are notes unless the kernel names them, and
// so is a table that the kernel fills. What only a rebuild can settle says so.
// RUN: %cxx %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %ompxray %t wrong 2>&1 | FileCheck %s
#include <string>

struct Timer {
  double seconds = 0;
};

struct Box {
  double width = 4;
  std::string title = "box", description = std::string(100, 'x');
  Timer &timer;
  explicit Box(Timer &own) : timer(own) {}
  double wrap(double x) const { return x - width; }
  double fold() {
    double x = 9;
#pragma omp target data map(to : this[ : 1])
#pragma omp target map(x)
    x = wrap(x);
    return x;
  }
};

struct Functor {
  Timer &timer;
  double operator()() const { return 1; }
};

int main(int argc, char **) {
  const bool wrong = argc > 1;
  Timer timer;
  double result = Box(timer).fold(), cells[4] = {};
  double *rows[2] = {&timer.seconds, &timer.seconds};
#pragma omp target map(to : rows, cells)
  if (!wrong)
    rows[0] = rows[1] = cells;
  // CHECK: warning: kernel receives a host pointer [unmapped-member]
  // CHECK-NEXT: rows[0] = 0x
  // CHECK: unsure: The kernel may never use this pointer. Only a rebuild with ompxray-cc can tell.

  const Functor functor{timer};
  if (wrong) {
#pragma omp target map(result)
    result = functor();
  }
  // CHECK: functor.timer = 0x
  // CHECK: ompxray: 2 warnings in 3 launches
}
