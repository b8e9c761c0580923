// The library takes nothing from a program's C++ library or fmt, and needs
// neither.
// RUN: nm -D --undefined-only %library | not grep -E 'U (_Z|__cxa_(throw|begin_catch))'
// RUN: readelf -d %library | not grep -E 'libstdc|libfmt'

// This program exports a fmt that is no good, and brings its own C++ library.
// RUN: %gxx -fopenacc %s -DOWN_FMT -rdynamic -static-libstdc++ %link-ompxray -o %t
// RUN: rm -rf %t.lib && mkdir %t.lib && touch %t.lib/lib{stdc++.so.6,fmt.so.9}
// RUN: env LD_LIBRARY_PATH=%t.lib %status 66 %t 2>&1 | %check

// A program in C gets its C++ library late, and that one's new behaves as it
// always does.
// RUN: %gxx -fopenacc %s -shared -fPIC -Dmain=start -o %t.so
// RUN: %gcc -fopenacc -x c %s -Wl,--no-as-needed -o %t.loader
// RUN: %status 66 %ompxray %t.loader %t.so 2>&1 | %check --check-prefixes=CHECK,HANDLER
// HANDLER: the handler ran
// CHECK: bad_alloc
// CHECK: [map-overruns-object]
// CHECK: at @launch
#include <assert.h>
#include <stdio.h>

#ifdef __cplusplus
#include <cstdint>
#include <fmt/format.h>
#include <new>

#ifdef OWN_FMT
std::string fmt::vformat(string_view, format_args) { std::abort(); }
#endif

struct alignas(256) Wide {
  char First;
};

extern "C" int main() { // NOLINT(clang-diagnostic-main)
  std::set_new_handler([] {
    fputs("the handler ran\n", stderr);
    std::set_new_handler(nullptr);
  });
  const volatile std::size_t TooMuch = std::size_t{1} << 60;
  try {
    operator delete(operator new(TooMuch));
  } catch (const std::bad_alloc &) {
    fputs("bad_alloc\n", stderr);
  }
  assert(!operator new(TooMuch, std::nothrow));
  Wide *Aligned = new Wide;
  assert(reinterpret_cast<std::uintptr_t>(Aligned) % alignof(Wide) == 0);
  delete Aligned;

  double *Cells = new double[64]();
#pragma acc serial copyin(Cells[0 : 65]) // @launch
  Cells[0] = 1;
  delete[] Cells;
  return 0;
}
#else
#include <dlfcn.h>

int main(int argc, char **argv) {
  assert(!dlerror());
  return ((int (*)(void))dlsym(dlopen(argv[1], RTLD_NOW), "start"))();
}
#endif
