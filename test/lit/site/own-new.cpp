// A program's own operator new gets no call from the library.
// RUN: %gxx -fopenacc %s -o %t
// RUN: %ompxray %t 2>&1 | %clean
#include <cassert>
#include <cstdlib>

static int Calls = 0;
void *operator new(std::size_t Size) {
  ++Calls;
  return std::malloc(Size);
}
void operator delete(void *Object) noexcept { std::free(Object); }

int main() {
  int *Cells = new int[8]();
#pragma acc serial copy(Cells[0 : 8])
  Cells[0] = 1;
  assert(Calls == 1);
  delete[] Cells;
}
