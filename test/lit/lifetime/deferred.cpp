// Storage that dies while its nowait task waits to run.
// UNSUPPORTED: sanitized
// RUN: %cxx %s -o %t
// RUN: %cxx %s -DFIXED -o %t.fixed
// RUN: %status 66 %ompxray %t 2>&1 | %check
// RUN: %ompxray %t.fixed 2>&1 | %clean
#include <atomic>
#include <cstdlib>

static std::atomic<bool> go{false};
static int gate;

static void finishIfFixed() {
#ifdef FIXED
  go = true;
#pragma omp taskwait
#endif
}

__attribute__((noinline)) static void fromStack() {
  int local[64] = {};
#pragma omp target nowait depend(inout : gate) map(to : local) // @local
  local[0] = 1;
  finishIfFixed();
}

int main() {
#pragma omp parallel num_threads(2)
#pragma omp single
  {
#pragma omp task depend(out : gate)
    while (!go) {
    }
    int *tile = static_cast<int *>(calloc(512, sizeof(int)));
#pragma omp target nowait depend(inout : gate) map(to : tile[0 : 512]) // @tile
    tile[0] = 1;
    fromStack();
    finishIfFixed();
    free(tile); // @free
    go = true;
#pragma omp taskwait
  }
}

// CHECK: error: a deferred task maps data that no longer exists [host-freed-while-mapped]
// CHECK-NEXT: tile[0:512] is 2048 bytes
// CHECK-NEXT: at @tile in main
// CHECK-NEXT: It was freed at @free while the nowait task was waiting to run.
// CHECK: local is 256 bytes
// CHECK: Its function returned while
// CHECK: ompxray: 2 errors in 2 launches
