// A kernel uses host memory through a capture, a member and a table. The report
// names the carrier, and a pointer that no access used is only a note.
// RUN: %rebuild %cxx %s -o %t
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %rebuild %cxx %s -DFIXED -o %t.fixed
// RUN: %status 66 %t 2>&1 | %check
// RUN: %status 66 %ompxray %t.O0 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
// RUN: %ompxray --show=note %t.fixed 2>&1 | FileCheck %s --check-prefix=UNUSED
#include "forall.h"
#include <vector>

#ifdef FIXED
constexpr int Mapped = 1;
#else
constexpr int Mapped = 0;
#endif

struct Mesh {
  double *flux;
};

int main(int argc, char **) {
  constexpr int N = 1 << 20;
  std::vector<double> inputs(N, 1), outputs(N), spares(4);
  double *in = inputs.data(), *out = outputs.data(), *spare = spares.data();
#pragma omp target enter data map(to : in[0 : N]) if (Mapped)
#pragma omp target data map(from : out[0 : N])
  forall(N, [=](int i) {
    out[i] = 2 * in[i]; // @read
    if (argc > 9)
      spare[0] = 1;
  });
  // CHECK: error: kernel reads host memory [host-memory-access]
  // CHECK-NEXT: thread {{[0-9]+}} of team {{[0-9]+}} reads 8 bytes at 0x{{.*}} at @read in operator()
  // CHECK: called from main
  // CHECK: The address came from body.in = 0x{{.*}} (double *), captured by value
  // CHECK: fix: map all that in points to (1048576 doubles{{.*}}) around the launch
  // UNUSED: note: kernel receives a host pointer [unmapped-capture]
  // UNUSED-NEXT: body.spare = 0x
  // UNUSED: every access checked, and none used it

  Mesh mesh{in};
#ifdef FIXED
#pragma omp target map(to : mesh, mesh.flux[0 : 4])
#else
#pragma omp target map(to : mesh)
#endif
  mesh.flux[2] = 1; // @write
  // CHECK: error: kernel writes host memory [host-memory-access]
  // CHECK-NEXT: thread {{[0-9]+}} of team 0 writes 8 bytes at 0x{{.*}} at @write in main
  // CHECK: The address came from mesh.flux = 0x
#pragma omp target exit data map(delete : in[0 : N]) if (Mapped)
  // CHECK: ompxray: 2 errors in 2 launches
}
