// Every way to end the life of mapped heap memory.
// UNSUPPORTED: sanitized
// RUN: %cxx %s -o %t
// RUN: %cxx %s -DFIXED -o %t.fixed
// RUN: %ompxray --json=%t.json %t 2>&1 | %check
// RUN: %json %t.json | %check --check-prefix=JSON
// RUN: %ompxray --show=note %t.fixed 2>&1 | %clean
// RUN: %ompxray --host-objects=off %t 2>&1 | FileCheck %s --check-prefix=OFF
#include <cstdlib>
#include <sys/mman.h>
#include <vector>

static void use(int *data) {
#pragma omp target enter data map(to : data[0 : 8]) // @enter
#pragma omp target
  data[0] = 1;
#ifdef FIXED
#pragma omp target exit data map(release : data[0 : 8])
#endif
}

// Keeps later objects from landing where an earlier one died.
static size_t nextSize() {
  static size_t size = 0;
  return size += 200;
}

int main() {
  auto *plain = static_cast<int *>(calloc(nextSize(), 1));
  auto *grown = static_cast<int *>(calloc(nextSize(), 1));
  auto *array = new int[nextSize()]();
  std::vector<int> cells(nextSize());
  auto *pages = static_cast<int *>(mmap(nullptr, 8192, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (int *data : {plain + 4, grown, array, cells.data(), pages + 1024})
    use(data);

  free(plain); // @free
  // CHECK: warning: host memory is freed while it is mapped [host-freed-while-mapped]
  // CHECK-NEXT: data[0:8] (32 bytes), mapped at @enter, loses its host data to free at @free
  // JSON: variable=data[0:8] {{.*}} location=@free in main related=[{{.*}}mapped @enter in use
  void *volatile moved = realloc(grown, 1 << 20); // @realloc
  // CHECK: to realloc at @realloc
  delete[] array; // @delete
  // CHECK: to delete at @delete
  cells.resize(1 << 20); // @resize
  // CHECK: to delete at @resize
  munmap(pages + 1024, 4096); // @munmap
  // CHECK: to munmap at @munmap
  free(moved);
  // CHECK: ompxray: 5 warnings in 5 launches{{$}}
  // OFF: not checked: the extent and life of host objects: the host-objects option is off
  // OFF-NEXT: no errors or warnings in 5 launches
}
