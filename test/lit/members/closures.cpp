// Pointers that a closure holds and the runtime knows nothing about, at every
// optimization level and in every form of debug information.
// With zero-copy, LLVM 19 makes this program's pointers null.
// UNSUPPORTED: zero-copy
// RUN: %cxx %s -o %t
// RUN: %cxx %s -DFIXED -o %t.fixed
// RUN: %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
// RUN: %cxx %s -O0 -gdwarf-4 -o %t.O0
// RUN: %cxx %s -O3 -gdwarf-5 -o %t.O3
// RUN: for level in O0 O3; do %ompxray %t.$level 2>&1 | %check; done
#include "forall.h"
#include "guard.h"
#include <omp.h>

struct Extent {
  int size;
};

struct Storage {
  double *base;
};

struct Span : Extent, Storage {
  double &operator[](int i) const { return base[i]; }
};

struct Scale {
  const double &factor;
  int use;
  void operator()(int) const {
    if (use && factor == 0)
      __builtin_trap();
  }
};

template <class Cell> void forall2d(int rows, Cell cell) {
  forall(rows * 2, [=](int k) { cell(k / 2, k % 2); });
}

int main() {
  const int use = usePointers;
  double *storage = new double[8]{1};
#pragma omp target data map(tofrom : storage[0 : 8]) // @mapped
  {
#ifdef FIXED
    auto *grid = static_cast<double *>(omp_get_mapped_ptr(storage, 0));
#else
    double *grid = storage;
#endif
    const Span energy{{8}, {grid}};
    auto heat = [=](int i) { // @heat
      if (use)
        energy[i] += 1;
    };
    forall(8, heat); // @call
    // CHECK: warning: kernel receives a host pointer [unmapped-capture]
    // CHECK-NEXT: body.energy.base = 0x{{.*}} (double *), captured by the lambda at @heat
    // CHECK-NEXT: launched on device 0 ({{.+}}) at {{.*}}forall.h:5 in forall
    // CHECK-NEXT: called from main at @call
    // CHECK-NEXT: the start of storage[0:8] (64 bytes), mapped at @mapped
    // CHECK: fix: build the object from omp_get_mapped_ptr(storage, omp_get_default_device())

    auto cell = [=](int r, int c) { // @cell
      if (use)
        grid[r * 2 + c] += 1;
    };
    forall2d(4, cell); // @call2d
    // CHECK: body.cell.grid = 0x{{.*}} (double *), captured by the lambda at @cell
    // CHECK: called from forall2d<...> at
    // CHECK-NEXT: called from main at @call2d
    // CHECK: fix: capture omp_get_mapped_ptr(storage, omp_get_default_device()) in the inner lambda

    forall(8, Scale{grid[0], use});
    // CHECK: [unmapped-member]
    // CHECK-NEXT: body.factor = 0x{{.*}} (const double &)
  }
  // CHECK: ompxray: 3 warnings in 3 launches
  return storage[7] != 2 * use;
}
