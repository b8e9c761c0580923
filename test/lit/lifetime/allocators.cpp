// Other allocators keep working, and their objects are known too.
// REQUIRES: cpu && llvm19 && !emulated
// UNSUPPORTED: sanitized
// RUN: %cxx %s -o %t
// RUN: env LD_PRELOAD=libjemalloc.so.2 %ompxray %t 2>&1 | FileCheck %s
// RUN: %cxx %s -l:libjemalloc.so.2 -o %t.jemalloc
// RUN: %ompxray %t.jemalloc 2>&1 | FileCheck %s
// clang cannot link the sanitizer and a CPU device image in one step.
// RUN: %cxx %s -fPIC -shared -o %t.so
// RUN: %build clang++-19 -fsanitize=address %t.so -o %t.asan
// RUN: env ASAN_OPTIONS=detect_leaks=0 %ompxray %t.asan 2>&1 | FileCheck %s
// RUN: %build clang++-19 -fsanitize=address -shared-libasan %t.so -Wl,-rpath,$(dirname $(clang-19 -print-file-name=libclang_rt.asan-$(uname -m).so)) -o %t.shared
// RUN: env ASAN_OPTIONS=detect_leaks=0 %ompxray %t.shared 2>&1 | FileCheck %s
// CHECK: field[0:8] (64 bytes), mapped at {{.*}}, loses its host data to
// CHECK: ompxray: 1 warning in 1 launch
// RUN: %cxx %s -DOWN_MALLOC -o %t.own
// RUN: %ompxray %t.own 2>&1 | FileCheck %s --check-prefix=OWN
// OWN: not checked: the extent and life of host objects: the program's allocator comes before
#include <cstdlib>

#ifdef OWN_MALLOC
// NOLINTBEGIN: glibc's names
extern "C" void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t),
    __libc_free(void *);
extern "C" void *malloc(size_t size) { return __libc_malloc(size); }
extern "C" void *calloc(size_t n, size_t size) {
  return __libc_calloc(n, size);
}
extern "C" void free(void *object) { __libc_free(object); }
// NOLINTEND
#endif

int main() {
  auto *field = new double[8]();
#pragma omp target enter data map(to : field[0 : 8])
#pragma omp target
  field[0] = 1;
  delete[] field;
}
