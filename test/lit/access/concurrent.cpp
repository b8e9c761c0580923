// While one kernel runs, another ends and the host allocates. Neither the other
// launch nor the kernel's own malloc is mistaken for the cause.
// REQUIRES: cpu
// RUN: %rebuild %cxx %s -o %t
// RUN: %rebuild %cxx %s -O0 -o %t.O0
// RUN: %status 66 %t 2>&1 | FileCheck %s --implicit-check-not=soundStep
// RUN: %status 66 %t.O0 2>&1 | FileCheck %s --implicit-check-not=soundStep
// CHECK: [out-of-section]
// CHECK: called from overrunStep
// CHECK: [host-memory-access]
// CHECK: The address came from batch = 0x
// CHECK: ompxray: 2 errors in 3 launches
#include <cstdlib>
#include <omp.h>
#include <thread>

template <class Body> void once(Body body) {
#pragma omp target firstprivate(body)
  body();
}

static void post(int *stage, int value) {
  __atomic_store_n(stage, value, __ATOMIC_SEQ_CST);
}
static void await(int *stage, int value) {
  while (__atomic_load_n(stage, __ATOMIC_SEQ_CST) < value) {
  }
}

[[gnu::noinline]] void overrunStep(int *left, int n, int *stage) {
  once([=] {
    void *volatile scratch = std::malloc(64);
    std::free(scratch);
    left[n] = 1;
    post(stage, 1);
    await(stage, 2);
  });
}

[[gnu::noinline]] void soundStep(int *right, int *stage) {
  once([=] {
    await(stage, 1);
    right[0] = 1;
  });
}

int main() {
  static int data[2][32];
  int *left = data[0], *right = data[1], value = 0;
  auto *stage = static_cast<int *>(omp_target_alloc(sizeof value, 0));
  const int host = omp_get_initial_device();
  omp_target_memcpy(stage, &value, sizeof value, 0, 0, 0, host);
  int *batch = nullptr;
#pragma omp target data map(to : left[0 : 16], right[0 : 16])
  {
    std::thread other([=] { overrunStep(left, 16, stage); });
    soundStep(right, stage);
    batch = new int[16];
    value = 2;
    omp_target_memcpy(stage, &value, sizeof value, 0, 0, 0, host);
    other.join();
  }
#pragma omp target
  batch[0] = 1;
  delete[] batch;
  omp_target_free(stage, 0);
}
