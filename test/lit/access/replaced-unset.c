// The host's own value, which has replaced an unset one that was sent, is not
// taken for a kernel's result. The device has missed it.
// RUN: %rebuild %cc %s -O2 -o %t
// RUN: %rebuild %cc %s -O2 -DFIXED -o %t.fixed
// RUN: %status 0 %t 2>&1 | %check
// RUN: %t.fixed 2>&1 | %clean
#include <assert.h>
#include <stdlib.h>

static void replace(int count) {
  int *data = calloc(count, sizeof *data), sum = 0;
#pragma omp target data map(from : data[0 : count])
  {
  }
#pragma omp target data map(to : data[0 : count])
  {
    *(volatile int *)&data[5] = 7;
#pragma omp target
    data[4] = 1;
    assert(*(volatile int *)&data[5] == 7);
#ifdef FIXED
#pragma omp target update to(data[5 : 1])
#endif
    // CHECK-NOT: [stale-host-read]
    // CHECK: [stale-device-read]
    // CHECK-NEXT: data[5] {{.*}}at @read
    // CHECK-NOT: [stale-host-read]
#pragma omp target map(sum)
    sum = data[5] + data[4]; // @read
  }
  free(data);
}

int main(void) {
  replace(16);
  replace(1 << 16);
}
