// Host pages that are not in memory keep their values.
// RUN: %rebuild %cc %s -o %t
// RUN: %rebuild %cc %s -DFIXED -o %t.fixed
// RUN: %t %t.data 2>&1 | %check
// RUN: %t.fixed %t.data 2>&1 | %clean
#include <assert.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 1 << 18 };
static int ones[N];
static volatile int sink;

int main(int count, char **arguments) {
  const int file = open(arguments[1], O_RDWR | O_CREAT | O_TRUNC, 0600);
  for (int i = 0; i < N; i++)
    ones[i] = 1;
  assert(write(file, ones, sizeof ones) == sizeof ones && !fsync(file));
  posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  int *data = mmap(0, sizeof ones, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  madvise(data, sizeof ones, MADV_RANDOM);
#ifdef FIXED
#pragma omp target teams distribute parallel for map(from : data[0 : N])
#else
#pragma omp target teams distribute parallel for map(alloc : data[0 : N])
#endif
  for (int i = 0; i < N; i++)
    data[i] = 0;
  // CHECK: [stale-host-read]
  // CHECK-NEXT: at @read
  sink = data[N / 2 + 12000]; // @read
}
