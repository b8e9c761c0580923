// Structs and classes across files, lambdas, and vectors.
// RUN: %port %S/Inputs/mesh.h %S/Inputs/mesh.cpp %s -- %rebuild %cxx \
// RUN:   | FileCheck %s --implicit-check-not=+#pragma
#if __has_include("Inputs/mesh.h")
#include "Inputs/mesh.h"
#else
#include "mesh.h"
#endif

#include <cstdio>
#include <numeric>
#include <vector>

// Only its own functions can name a private member.
// CHECK: +#pragma omp target enter data map(to: samples[0:size])
// CHECK: +#pragma omp target exit data map(release: samples[0:size])
// CHECK: +#pragma omp target update from(samples[0:size])

template <class Body> static void forall(int count, Body body) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++)
    body(i);
}

struct Span {
  float *values;
  int count;
};

static void scale(Span span) {
  // CHECK: -#pragma
  // CHECK: +#pragma omp target teams distribute parallel for map(to: span)
  // CHECK-NEXT: map(alloc: span.values[0:span.count])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < span.count; i++)
    span.values[i] *= 2;
}

int main(int count, char **) {
  const int cells = 500 * count;
  Mesh *mesh = makeMesh(cells);
  // CHECK: +#pragma omp target data map(to: mesh[0:1], mesh->area[0:cells + 1])
  // CHECK-NEXT: map(tofrom: mesh->cells.mass[0:cells])
  for (int step = 0; step < 5; step++) {
    advance(mesh);
    if (step == 2 && count > 1) {
      mesh->step = 0.5;
      // CHECK: +#pragma omp target update to(mesh->step)
    }
  }
  std::printf("%g\n", mesh->cells.mass[7]);
  dropMesh(mesh);

  Probe probe(cells);
  for (int step = 0; step < 5; step++)
    probe.heat();
  std::printf("%g\n", probe.total());

  std::vector<float> storage(cells, 1);
  float *values = storage.data();
  // CHECK: +#pragma omp target data map(tofrom: values[0:cells])
  for (int step = 0; step < 5; step++) {
    forall(cells, [=](int i) { values[i] += 1; });
    scale({values, cells});
  }
  std::printf("%g\n", std::accumulate(storage.begin(), storage.end(), 0.0));
}
// CHECK-NOT: not kept
// CHECK: {{^}}status 0
// CHECK-NEXT: right on another input
