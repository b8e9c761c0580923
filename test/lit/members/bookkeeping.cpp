// Host pointers that correct programs carry to the device are only notes.
// With zero-copy, LLVM 19 makes this program's pointers null.
// UNSUPPORTED: zero-copy
// RUN: %cxx %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
// RUN: %ompxray --show=note %t 2>&1 | FileCheck %s --implicit-check-not=key
#include "forall.h"
#include <cstdint>
#include <cstdio>
#include <omp.h>

struct View {
  double *device, *mirror, *diagnostics;
};

struct Parameters {
  double step;
  const char *name;
  FILE *log;
  union {
    double *address;
    long bits;
  };
};

struct Owner {
  double *buffer;
  int count = 3;
  int sum() const {
    int total = 0;
#pragma omp target map(from : total)
    total = count;
    return total;
  }
};

int main() {
  double *host = new double[4](), *extra = new double[4];
#pragma omp target data map(tofrom : host[0 : 4])
  {
    const View view{static_cast<double *>(omp_get_mapped_ptr(host, 0)), host,
                    extra};
    const Parameters run{0.5, "run", stderr, {extra}};
    forall(4, [view, run](int i) { view.device[i] = run.step; });
    // CHECK: body.view.mirror = 0x
    // CHECK: probably a host mirror
    // CHECK: body.view.diagnostics = 0x
    // CHECK: Its neighbours are valid on the device
    // CHECK: body.run.name = 0x
    // CHECK: body.run.log = 0x
    // CHECK: body.run.address = 0x
    // CHECK: It is in a union

    struct Grid {
      int cells[1000];
      double *spare;
    } grid{{}, extra};
#pragma omp target map(tofrom : grid)
    grid.cells[0] = 1;
    // CHECK: grid.spare = 0x

    // Types tell an integer from is_device_ptr.
    auto key = reinterpret_cast<std::uintptr_t>(host);
#pragma omp target firstprivate(key)
    host[0] = key != 0;
  }
  return Owner{extra}.sum() != 3;
}
