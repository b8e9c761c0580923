// Property: after every step of a random sequence of OpenACC's or OpenMP's data
// operations, our table has just the bytes that libgomp has, at its addresses.
// libgomp shows no counts, so ours are held against how many releases it takes.
// RUN: %gxx -fopenacc %s %link-ompxray -o %t.acc
// RUN: %gxx -fopenmp %s %link-ompxray -o %t.omp
// RUN: %if cpu %{ %rebuild-gxx -O1 -fopenacc %s -o %t.rebuilt %}
// RUN: for seed in 1 2 3; do for model in acc omp %if cpu %{ rebuilt %}; do \
// RUN:   %ompxray %t.$model $seed 2>/dev/null | FileCheck %s || exit 1; done; done
// CHECK: tables agreed {{[0-9][0-9][0-9][0-9]+}} times, and counts {{[1-9][0-9]+}} times
#include <ompxray.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#ifdef _OPENACC
#include <openacc.h>
#else
#include <omp.h>
#endif

namespace {

constexpr int Slots = 6, Length = 32;

struct Record {
  int count;
  int *data;
};

// Gaps keep one slot's sections from reaching the next.
int arrays[Slots][2 * Length], payloads[Slots][2 * Length];
Record records[Slots][2];

std::mt19937 generator;
size_t comparisons, drains;

int pick(int bound) { return static_cast<int>(generator() % bound); }

/// Null if it is not mapped.
char *inRuntime(char *host) {
#ifdef _OPENACC
  return static_cast<char *>(acc_deviceptr(host));
#else
  if (!omp_target_is_present(host, 0))
    return nullptr;
  char *target = nullptr;
#pragma omp target data use_device_ptr(host)
  target = host;
  return target;
#endif
}

/// Its size is 0 if there is none.
ompx_mapping_t ourMapping(const void *host) {
  std::vector<ompx_mapping_t> all(ompx_get_mappings(0, nullptr, 0),
                                  {sizeof(ompx_mapping_t)});
  ompx_get_mappings(0, all.data(), all.size());
  for (const ompx_mapping_t &entry : all)
    if (entry.host <= host &&
        host < static_cast<const char *>(entry.host) + entry.size)
      return entry;
  return {};
}

void require(bool holds, const char *what) {
  if (holds)
    return;
  printf("%s differ at comparison %zu\n", what, comparisons);
  ompx_fdump_mapping_tables(stdout, 0, OMPX_FORMAT_TEXT);
  std::_Exit(1);
}

void compareAt(void *inside) {
  char *host = static_cast<char *>(inside) + 1;
  const ompx_mapping_t ours = ourMapping(host);
  require(inRuntime(host) ==
              (ours.size ? static_cast<char *>(ours.target) +
                               (host - static_cast<const char *>(ours.host))
                         : nullptr),
          "tables");
}

void compare() {
  for (int slot = 0; slot < Slots; slot++) {
    compareAt(&arrays[slot][pick(Length)]);
    compareAt(&payloads[slot][pick(Length)]);
    compareAt(records[slot]);
  }
  comparisons++;
}

void release(int *p, int n) {
#pragma acc exit data delete (p[0 : n])
#pragma omp target exit data map(release : p[0 : n])
}

/// Outside all regions, the last dynamic reference ends a mapping.
void drain(int *inside) {
  const ompx_mapping_t ours = ourMapping(inside);
  int *p = static_cast<int *>(const_cast<void *>(ours.host));
  require(!ours.hold_refs && !ours.size == !ours.dynamic_refs, "counts");
  for (uint64_t left = ours.dynamic_refs; left; left--) {
    release(p, static_cast<int>(ours.size / sizeof *p));
    require(!inRuntime(reinterpret_cast<char *>(p) + 1) == (left == 1),
            "counts");
  }
  drains += ours.size != 0;
}

void step(int depth);

void nested(int depth) {
  compare();
  for (int count = depth < 3 ? pick(4) : 0; count > 0; count--)
    step(depth + 1);
}

// The runtime aborts on a section that only overlaps a mapping.
bool wouldAbort(const int *begin, int count) {
  for (int index = 1; index < count; index++)
    if (ourMapping(begin + index).host != ourMapping(begin).host)
      return true;
  return false;
}

void onSection(int operation, int depth) {
  const int first = pick(3) ? 0 : pick(Length / 2),
            n = pick(4) ? Length - first : 1 + pick(8);
  int *p = arrays[pick(Slots)] + first;
#ifndef _OPENACC
  // libgomp cannot end a region whose data has gone.
  operation = depth && operation < 4 ? 4 : operation;
#endif
  if (wouldAbort(p, n))
    return;
  switch (operation) {
  case 0:
    release(p, n);
    break;
  case 1: {
#pragma acc exit data copyout(p[0 : n]) async(1)
#pragma acc wait
#pragma omp target exit data map(from : p[0 : n]) nowait
#pragma omp taskwait
  } break;
  case 2: {
#pragma acc exit data delete (p[0 : n])finalize
#pragma omp target exit data map(delete : p[0 : n])
  } break;
#ifdef _OPENACC
  case 3:
    acc_copyout(p, n * sizeof *p);
    break;
  case 4:
    acc_create(p, n * sizeof *p);
    break;
#endif
  case 5:
  case 6:
#pragma acc data copy(p[0 : n])
#pragma omp target data map(tofrom : p[0 : n])
    nested(depth);
    break;
  case 7:
#pragma acc serial copy(p[0 : n])
#pragma omp target map(tofrom : p[0 : n])
    p[0] = 1;
    break;
  default: {
#pragma acc enter data copyin(p[0 : n])
#pragma omp target enter data map(to : p[0 : n])
  }
  }
}

void onStruct(int depth) {
  Record *r = records[pick(Slots)];
#pragma acc enter data copyin(r[0 : 1])
#pragma omp target enter data map(to : r[0 : 1])
#pragma acc enter data copyin(r->data[0 : Length])
#pragma omp target enter data map(to : r->data[0 : Length])
  nested(depth);
#pragma acc exit data delete (r->data[0 : Length])
#pragma omp target exit data map(release : r->data[0 : Length])
  compare();
#pragma acc exit data delete (r[0 : 1])
#pragma omp target exit data map(release : r[0 : 1])
}

void step(int depth) {
  const int operation = pick(13);
  if (operation < 10)
    onSection(operation, depth);
  else if (operation == 10)
    onStruct(depth);
  else if (!depth)
    drain(&arrays[pick(Slots)][pick(Length)]);
  compare();
}

} // namespace

int main(int, char **argv) {
  generator.seed(std::stoul(argv[1]));
  for (int slot = 0; slot < Slots; slot++)
    records[slot][0] = {Length, payloads[slot]};
  onStruct(3);
  while (comparisons < 1500)
    step(0);
  printf("tables agreed %zu times, and counts %zu times\n", comparisons,
         drains);
}
