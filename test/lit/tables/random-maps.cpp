// Property: after every step of a random sequence of map operations, our table
// equals the stock dump in addresses, sizes and both counts.
// RUN: %cxx %s %if amd %{ -DNO_EMPTY_COPIES %} %link-ompxray -o %t
// RUN: for seed in 1 2 3 %if cpu %{4 5 6 7 8%}; do %t $seed 2>&1 | FileCheck %s; done
// CHECK: tables agreed {{[0-9][0-9][0-9][0-9]+}} times, on up to {{[1-9][0-9]+}} rows
#include "stock_table.h"
#include <algorithm>
#include <omp.h>
#include <random>

#pragma omp begin declare target
int resident[8];
#pragma omp end declare target
int linked[8];
#pragma omp declare target link(linked)
int *globalPointer;

struct Record {
  int head, first, second;
  double weight;
  int *data;
};

struct Managed {
  int count;
  int *data;
};
#pragma omp declare mapper(Managed m) map(m, m.data[0 : m.count])

namespace {

constexpr int Slots = 6, Length = 32;
// Gaps keep one slot's sections from reaching the next.
int arrays[Slots][2 * Length], payloads[4 * Slots][2 * Length];
Record records[Slots], partial[Slots];
Managed singles[Slots], groups[Slots][3];

std::mt19937 generator;
size_t comparisons, mostRows;

int pick(int bound) { return static_cast<int>(generator() % bound); }

void compare(int operation) {
  const std::set<Row> stock = stockTable();
  if (stock != ourTable()) {
    printf("tables differ after operation %d, comparison %zu\n", operation,
           comparisons);
    ompx_dump_mapping_tables();
    ompx_fdump_mapping_tables(stdout, OMPX_ALL_DEVICES, OMPX_FORMAT_TEXT);
    _exit(1);
  }
  comparisons++;
  mostRows = std::max(mostRows, stock.size());
}

// The runtime aborts on a section that only overlaps a mapping.
bool wouldAbort(int device, const int *begin, int count) {
  const auto low = reinterpret_cast<uintptr_t>(begin),
             high = low + count * sizeof(int);
  for (const auto &[d, host, target, size, dynamic, hold] : stockTable())
    if (d == device && low < host + size && host < high &&
        (low < host || high > host + size))
      return true;
  return false;
}

void step(int depth);

void nested(int depth) {
  compare(-1);
  for (int count = depth < 3 ? pick(4) : 0; count > 0; count--)
    step(depth + 1);
}

void onSection(int operation, int d, int depth) {
  int *p = arrays[pick(Slots)], *alias = p + pick(Length);
  const int first = pick(3) ? 0 : pick(Length / 2),
            n = pick(4) ? Length - first : pick(8);
  if (wouldAbort(d, p + first, n))
    return;
  int never = 0;
  switch (operation) {
  case 0: {
#pragma omp target enter data device(d) map(to : p[first : n])
  } break;
  case 1: {
#pragma omp target exit data device(d) map(release : p[first : n])
  } break;
  case 2: {
#pragma omp target exit data device(d) map(delete : p[first : n])
  } break;
  case 3: {
#pragma omp target exit data device(d) map(always, from : p[first : n]) nowait
#pragma omp taskwait
  } break;
  case 4: {
#pragma omp target enter data device(d) map(alloc : alias[ : 0], p[first : n]) \
    nowait
#pragma omp taskwait
  } break;
  case 5:
#pragma omp target data device(d) map(ompx_hold, tofrom : p[first : n])
    nested(depth);
    break;
  case 6:
#pragma omp target data device(d) map(to : p[first : n]) use_device_ptr(alias)
    nested(depth);
    break;
  case 7:
#pragma omp target device(d) map(tofrom : p[first : n])
    if (never)
      *alias = *p;
    break;
  default: {
#ifdef NO_EMPTY_COPIES // LLVM 19 aborts on one for an AMD GPU.
    if (n == 0)
      break;
#endif
#pragma omp target update device(d) to(p[first : n])
  }
  }
}

void onStruct(int operation, int d, int depth) {
  const int slot = pick(Slots), n = pick(3);
  Record &r = records[slot], &part = partial[slot];
  Managed &single = singles[slot], *group = groups[slot];
  switch (operation) {
  case 0: {
#pragma omp target enter data device(d) map(to : r, r.data[0 : Length])
  } break;
  case 1: {
#pragma omp target exit data device(d) map(release : r, r.data[0 : Length])
  } break;
  case 2: {
#pragma omp target exit data device(d) map(delete : r.data[0 : Length])
  } break;
  case 3:
#pragma omp target data device(d) map(to : part.first, part.weight)
    nested(depth);
    break;
  case 4: {
#pragma omp target exit data device(d) map(delete : part.first, part.weight)
  } break;
  case 5: {
#pragma omp target enter data device(d) map(to : single)
  } break;
  case 6: {
#pragma omp target exit data device(d) map(release : single)
  } break;
  case 7:
#pragma omp target device(d) map(to : single, group[0 : n ? 3 : 0], r)
    r.head = single.count;
    break;
  default: {
#pragma omp target exit data device(d) map(delete : group[0 : 3])
  }
  }
}

void onGlobal(int operation, int d, int depth) {
  static int paired[Length];
  int big[512] = {}, *same = big;
  switch (operation) {
  case 0:
#pragma omp target data device(d) map(to : resident, linked)
    nested(depth);
    break;
  case 1:
#pragma omp target device(d) map(ompx_hold, to : resident) map(to : linked)
    resident[0] = linked[0];
    break;
  case 2:
#pragma omp target data device(d) map(to : globalPointer[0 : Length])
    nested(depth);
    break;
  case 3:
#pragma omp target data device(d) map(to : same[0 : 512])
#pragma omp target device(d) firstprivate(big) map(to : same[0 : 512])
    big[0] = same[0];
    break;
  default:
    if (omp_target_is_present(paired, d))
      break;
    void *block = omp_target_alloc(2 * sizeof paired, d);
    omp_target_associate_ptr(paired, block, sizeof paired, 16, d);
#pragma omp target exit data device(d) map(delete : paired)
    nested(depth);
    omp_target_disassociate_ptr(paired, d);
    omp_target_free(block, d);
  }
}

void step(int depth) {
  const int operation = pick(23), d = pick(std::min(omp_get_num_devices(), 3));
  if (operation < 9)
    onSection(operation, d, depth);
  else if (operation < 18)
    onStruct(operation - 9, d, depth);
  else
    onGlobal(operation - 18, d, depth);
  compare(operation);
}

} // namespace

int main(int, char **argv) {
  generator.seed(std::stoul(argv[1]));
  globalPointer = payloads[3L * Slots];
  for (int slot = 0; slot < Slots; slot++) {
    records[slot].data = payloads[slot];
    singles[slot] = {Length, payloads[Slots + slot]};
    for (int member = 0; member < 3; member++)
      groups[slot][member] = {member * 4,
                              &payloads[2L * Slots + slot][member * 16L]};
  }
  while (comparisons < 1500)
    step(0);
  printf("tables agreed %zu times, on up to %zu rows\n", comparisons, mostRows);
}
