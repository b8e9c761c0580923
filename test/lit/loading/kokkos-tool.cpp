// Views and kernels go by their Kokkos labels, and the user's own Kokkos tool
// still gets its events. The program is a test double of Kokkos's side of that
// interface.
// REQUIRES: cpu
// RUN: %build clang++-19 %s -DTOOL -shared -fPIC -o %t.so
// RUN: %cxx %s -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefixes=CHECK,ALONE
// RUN: env KOKKOS_TOOLS_LIBS=%t.so %ompxray %t 2>&1 | FileCheck %s --check-prefixes=CHECK,GUEST
// ALONE: fences: 0
// GUEST: the tool sees the region setup
// GUEST: fences: 1
// GUEST: the tool sees the View mirror in Host
// CHECK: warning: kernel receives a host pointer
// CHECK: in main, as the Kokkos kernel "smooth"
// CHECK: It is host heap memory, 128 bytes into mirror (256 bytes)
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

struct Space {
  char name[64];
};

#ifdef TOOL
// NOLINTBEGIN: Kokkos's names
extern "C" void kokkosp_push_profile_region(const char *name) {
  std::fprintf(stderr, "the tool sees the region %s\n", name);
}
extern "C" void kokkosp_allocate_data(Space space, const char *label,
                                      const void *, std::uint64_t) {
  std::fprintf(stderr, "the tool sees the View %s in %s\n", label, space.name);
}
// NOLINTEND
#else
template <class... Values>
static void tell(const char *event, Values... values) {
  static void *tool =
      dlopen(std::getenv("KOKKOS_TOOLS_LIBS"), RTLD_NOW | RTLD_GLOBAL);
  if (void *function = dlsym(tool, event))
    reinterpret_cast<void (*)(Values...)>(function)(values...);
}

int main() {
  tell("kokkosp_push_profile_region", "setup");
  bool fences[256] = {true};
  tell("kokkosp_request_tool_settings", 1U, fences);
  std::fprintf(stderr, "fences: %d\n", fences[0]);
  auto *header = new double[48], *cells = header + 16;
  tell("kokkosp_allocate_data", Space{"Host"}, "mirror", header,
       std::uint64_t{256});
  std::uint64_t id = 0;
  tell("kokkosp_begin_parallel_for", "smooth", 0U, &id);
#pragma omp target
  cells[0] = 1;
  tell("kokkosp_end_parallel_for", id);
  delete[] header;
}
#endif
