// A new object at a dead one's address is named together with it.
// RUN: %cc %s -o %t
// RUN: %cc %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check
// RUN: %ompxray --show=note %t.fixed 2>&1 | %clean
#include <stddef.h>
#include <sys/mman.h>

__attribute__((noinline)) static void leaveLocal(int w) {
  int stencil[16] = {w};
#pragma omp target enter data map(to : stencil) // @local
#ifdef FIXED
#pragma omp target exit data map(release : stencil)
#endif
}

// Pages, since the kernel reliably hands the same ones out again.
static int *newPage(void) {
  return mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
              -1, 0);
}

int main(void) {
  int seen = 0, *old = newPage();
#pragma omp target enter data map(to : old[0 : 1000]) // @old
#ifdef FIXED
#pragma omp target exit data map(release : old[0 : 1000])
#endif
  munmap(old, 4096); // @freed
  int *fresh = newPage();
  for (int tries = 0; fresh != old && tries < 10000; tries++)
    fresh = newPage();
#pragma omp target map(to : fresh[0 : 1000]) map(from : seen) // @fresh
  seen = fresh[0];
  // CHECK: warning: host memory is freed while it is mapped
  // CHECK: error: new data inherits the device copy of earlier data [host-freed-while-mapped]
  // CHECK-NEXT: fresh[0:1000] is 4000 bytes at 0x
  // CHECK-NEXT: at @fresh in main
  // CHECK-NEXT: still belongs to old[0:1000] (4000 bytes), mapped at @old, although its host data was freed at @freed.

  leaveLocal(seen);
  leaveLocal(2);
  // CHECK: warning: a function returned while its local variable was mapped
  // CHECK-NEXT: stencil (64 bytes), mapped at @local, was on the stack of leaveLocal
  // CHECK: error: new data inherits
  // CHECK: ompxray: 2 errors and 2 warnings in 1 launch
}
