// Types come from shared libraries, other units, and separate and split debug
// files. Stripped or damaged ones cost the names and nothing else.
// REQUIRES: cpu
// RUN: %cxx %s -DDEFINITION -fPIC -c -o %t.definition.o
// RUN: %cxx %s -DKERNEL -fPIC -shared %t.definition.o -o %t.so
// RUN: %cxx %s %t.so -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefixes=TYPED,CHECK
//
// RUN: %cxx %s -DKERNEL -fPIC -gsplit-dwarf -c -o %t.split.o
// RUN: %cxx -shared %t.split.o %t.definition.o -o %t.so
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefixes=TYPED,CHECK
//
// RUN: %cxx %s -DKERNEL -fPIC -shared -fdebug-types-section %t.definition.o -o %t.so
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefixes=TYPED,CHECK
// RUN: cp %t.so %t.whole
// RUN: objcopy --only-keep-debug --compress-debug-sections %t.so %t.debug
// RUN: objcopy --strip-all --add-gnu-debuglink=%t.debug %t.so
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefixes=TYPED,CHECK
// RUN: rm %t.debug && %ompxray %t 2>&1 | FileCheck %s --check-prefixes=STRIPPED,CHECK
//
// RUN: for seed in $(seq 40); do \
// RUN:   python3 %S/../Inputs/damage_debug_info.py %t.whole %t.so $seed && \
// RUN:   %ompxray %t 2>&1 | FileCheck %s; done
// TYPED: mesh.cells = 0x{{.*}} (double *)
// STRIPPED: mesh, offset 8 = 0x
// CHECK: ompxray: {{.*}} in 1 launch
#include "guard.h"

struct Mesh {
  Mesh();
  int use;
  double *cells;
};
void advance(const Mesh &mesh);

#if defined(DEFINITION)
Mesh::Mesh() : use(usePointers), cells(new double[4]) {}
#elif defined(KERNEL)
void advance(const Mesh &mesh) {
#pragma omp target map(to : mesh)
  if (mesh.use)
    mesh.cells[0] = 1;
}
#else
int main() { advance(Mesh()); }
#endif
