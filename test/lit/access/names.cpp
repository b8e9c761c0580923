// Data that an allocator has mapped goes by the name at the access, or by the
// one that the program has given it.
// RUN: %rebuild %cxx %s -O0 -o %t
// RUN: %rebuild %cxx %s -O2 -o %t.optimized
// RUN: %status 66 %t 2>&1 | %check
// RUN: %status 66 %t.optimized 2>&1 | %check
#include <omp.h>
#include <ompxray.hpp>
#include <vector>

template <class T> struct Mirrored {
  using value_type = T; // NOLINT: the standard's name
  T *allocate(std::size_t count) {
    T *raw = new T[count];
#pragma omp target enter data map(alloc : raw[0 : count]) // @mapped
    return raw;
  }
  void deallocate(T *raw, std::size_t count) {
#pragma omp target exit data map(delete : raw[0 : count])
    delete[] raw;
  }
};

struct Span {
  double *cells;
  double &operator()(int i) const { return cells[i]; }
};

static volatile double sink;

int main(int count, char **) {
  std::vector<double, Mirrored<double>> speed(8);
  std::vector<double, Mirrored<double>> density(8); // @density
  double *s = speed.data(), *d = density.data();
#pragma omp target
  s[3] = d[3] = 2;
#pragma omp target update from(s[0 : 8])
  // CHECK: the host reads density[3] at @read
  // CHECK-NEXT: mapped at @mapped for the call at @density
  sink = speed[3] + density[3]; // @read

  auto *pool = static_cast<double *>(omp_target_alloc(128, 0));
  const Span before{pool};
  // CHECK: writes before(16) (8 bytes)
#pragma omp target firstprivate(before)
  before(15 + count) = 1;

  ompx::name_range(pool, 64, "pressure");
  ompx::name_range(pool + 8, 64, "energy");
  double *part = pool + 8;
  // CHECK: reads energy[2] (8 bytes)
#pragma omp target is_device_ptr(part)
  if (part[2] > 0)
    part[0] = 1;

  // CHECK: velocity, mapped at @mapped
  // CHECK: scratch, omp_target_alloc at
  ompx::name_range(pool, 128, "scratch");
  ompx::name_range(s, 64, "velocity");
  ompx_fdump_mapping_tables(stderr, 0, OMPX_FORMAT_TEXT);
  omp_target_free(pool, 0);
}
