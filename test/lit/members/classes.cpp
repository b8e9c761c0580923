// this, standard containers and vtables.
// RUN: %cxx %s -Wno-openmp-mapping -o %t
// RUN: %cxx %s -Wno-openmp-mapping -DFIXED -o %t.fixed
// RUN: %ompxray --show=note %t 2>&1 | %check %if before-llvm23 %{--check-prefixes=CHECK,VTABLE%} --implicit-check-not=_M_
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include "guard.h"
#include <array>
#include <memory>
#include <vector>

struct Field {
  double *values = new double[4](), *scratch = new double[4]();
  int count = 4;

  void clear(int use) {
#ifdef FIXED
#pragma omp target map(to : this[0 : 1], values[0 : 4])
#else
#pragma omp target
#endif
    if (use)
      values[count - 1] = 0;
  }
};

struct Law {
  int modulus = 4;
  virtual int stress() const { return 0; }
};

int main() {
  const int use = usePointers;
  Field().clear(use);
  // CHECK: warning: kernel receives a host pointer [unmapped-member]
  // CHECK-NEXT: this->values = 0x
  // CHECK-NOT: scratch

#ifndef FIXED
  std::vector<double> charges(50);
  auto owner = std::make_unique<int>();
  std::array<double *, 2> pair{nullptr, charges.data()};
#pragma omp target map(tofrom : charges, owner, pair)
  if (use)
    charges[0] = *owner + *pair[1];
#endif
  // CHECK: warning: the elements of a container are not mapped [unmapped-member]
  // CHECK-NEXT: charges (vector<double{{.*}}), whose elements are at 0x
  // CHECK: owner (unique_ptr<{{.*}}, whose elements
  // CHECK: pair[1] = 0x

  Law law;
  int modulus = 0;
#pragma omp target map(to : law) map(from : modulus)
  modulus = law.modulus;
  // LLVM 23 translates the address of this vtable.
  // VTABLE: note: an object has the host's vtable [unmapped-member]
  // VTABLE-NEXT: the vtable pointer of law = 0x
  // CHECK: ompxray: 4 warnings in 3 launches
  return modulus != 4;
}
