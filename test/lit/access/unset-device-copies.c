// Unset values keep their origin through omp_target_memcpy, between blocks and
// from the host. With an argument, one of them is used.
// RUN: %rebuild %cc %s -o %t
// RUN: %t 2>&1 | %clean
// RUN: %status 66 %t wrong 2>&1 | %check
#include <omp.h>
#include <stdio.h>

enum { N = 64, Set = 48, Bytes = N * sizeof(double) };
static int device, host, last, mistakes;

static void expect(const double *block, double wanted) {
  double out[N];
#pragma omp target is_device_ptr(block) map(from : out)
  for (int i = 0; i < N; i++)
    out[i] = block[i];
  if (out[last] != wanted)
    mistakes += printf("not %g\n", wanted);
}

// CHECK: error: host uses uninitialized data from a device
// CHECK: It came from a block {{.*}}, by the copy at @blank
static void blankBytes(void) {
  double input[N] = {0};
  double *first = omp_target_alloc(Bytes, device),
         *second = omp_target_alloc(Bytes, device);
  omp_target_memcpy(first, input, Set * sizeof(double), 0, 0, device, host);
  omp_target_memcpy(second, first, Bytes, 0, 0, device, device); // @blank
  expect(second, 0);
  omp_target_free(first, device);
  omp_target_free(second, device);
}

// CHECK: A kernel computed it from moved[48], at @moved
static void results(void) {
  double moved[N] = {0};
  double *first = omp_target_alloc(Bytes, device),
         *second = omp_target_alloc(Bytes + sizeof(double), device);
#pragma omp target data map(alloc : moved)
  {
#pragma omp target update to(moved[0 : Set])
#pragma omp target is_device_ptr(first)
    for (int i = 0; i < N; i++)
      first[i] = moved[i] + 1; // @moved
  }
  omp_target_memcpy(second, first, Bytes, sizeof(double), 0, device, device);
  expect(second + 1, 1);
  omp_target_free(first, device);
  omp_target_free(second, device);
}

// CHECK: A kernel computed it from sent[48], at @sent
static void throughTheHost(void) {
  double sent[N] = {0}, fetched[N];
#pragma omp target data map(alloc : sent)
  {
#pragma omp target update to(sent[0 : Set])
#pragma omp target map(from : fetched)
    for (int i = 0; i < N; i++)
      fetched[i] = sent[i] + 2; // @sent
  }
  double *block = omp_target_alloc(Bytes, device);
  omp_target_memcpy(block, fetched, Bytes, 0, 0, device, host);
  expect(block, 2);
  omp_target_free(block, device);
}

// CHECK: ompxray: 3 errors in 5 launches
int main(int count, char **arguments) {
  (void)arguments;
  device = omp_get_default_device();
  host = omp_get_initial_device();
  last = count > 1 ? Set : Set - 1;
  blankBytes();
  results();
  throughTheHost();
  return count == 1 && mistakes;
}
