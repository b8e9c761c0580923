// What a device address is: code, a global, a mapping, a block, or unknown.
// On an AMD GPU, code has no names.
// UNSUPPORTED: sanitized, amd
// RUN: %cxx %s %link-ompxray -o %t
// RUN: %ompxray %t > %t.out 2> %t.err
// RUN: cat %t.out | %check
// RUN: %clean < %t.err
// Optimization inlines the parallel region on a GPU.
// RUN: %cxx -O0 %s %link-ompxray -o %t.O0
// RUN: %t.O0 | %check --check-prefixes=CHECK,O0
#include <omp.h>
#include <ompxray.hpp>

#include <cassert>
#include <cstring>

#pragma omp declare target
int table[16];
// clang-format off
__attribute__((noinline)) int twice(int value) { return 2 * value; } // @twice
// clang-format on
#pragma omp end declare target

struct Task {
  int (*entry)(int);
};

static void show(const void *address) {
  const ompx::symbol found = ompx::symbolize(address, 0);
  std::printf("%d: %s + %zu at %s:%u\n", found.kind, found.name, found.offset,
              found.place.file, found.place.line);
  assert(found.kind == OMPX_SYMBOL_UNKNOWN ||
         static_cast<const char *>(found.begin) + found.offset == address);
}

int main() {
  Task task{};
  int cells[8] = {};
#pragma omp target map(from : task)
  task.entry = twice;
  // CHECK: 1: twice(int) + 0 at {{.*}}@twice
  const char *entry = reinterpret_cast<const char *>(task.entry);
  show(entry);
  assert(std::strcmp(ompx::symbolize(entry).linker_name, "") != 0);
  assert(std::strcmp(ompx::symbolize(entry).image, "") != 0);
  assert(ompx::query(entry).kind == OMPX_POINTER_DEVICE);
  // A kernel that is given the address back draws no finding.
#pragma omp target firstprivate(task) map(cells)
  cells[0] = task.entry(21);
  assert(cells[0] == 42);

  // CHECK-NEXT: 2: table + 8 at
  show(omp_get_mapped_ptr(table + 2, 0));
#pragma omp target enter data map(to : cells) // @mapped
  // CHECK-NEXT: 3: cells + 4 at @mapped
  show(omp_get_mapped_ptr(cells + 1, 0));
#pragma omp target exit data map(delete : cells)
  auto *block = static_cast<char *>(omp_target_alloc(100, 0)); // @allocated
  // CHECK-NEXT: 4: + 99 at @allocated
  show(block + 99);
  omp_target_free(block, 0);

  // CHECK-COUNT-4: 0: unknown + 0 at :0
  show(block);
  show(cells);
  show(reinterpret_cast<const void *>(twice));
  show(nullptr);
  ompx_symbol_t symbol{sizeof symbol};
  assert(ompx_symbolize_device_address(cells, 0, &symbol) ==
         OMPX_ERROR_UNKNOWN_ADDRESS);

  // The image's other functions lie near, at multiples of 4.
  // CHECK: found target region in main at {{.*}}@region
  // O0: found parallel region of target region in main at {{.*}}@region
#pragma omp target parallel for map(cells) // @region
  for (int i = 0; i < 8; i++)
    cells[i] = task.entry(i);
  for (const char *wanted : {"target", "parallel"})
    for (const char *at = entry - (1 << 18); at < entry + (1 << 18); at += 4)
      if (const ompx::symbol found = ompx::symbolize(at, 0);
          found.name == std::strstr(found.name, wanted) && found.offset == 0)
        std::printf("found %s\n", found.name);
}
