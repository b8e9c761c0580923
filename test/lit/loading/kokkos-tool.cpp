// Views and kernels go by their Kokkos labels. The user's tools, and callbacks
// that the program has set itself, work as they do without ompxray. The
// namespace Kokkos here is a test double of Kokkos's side of that interface.
// REQUIRES: cpu
// RUN: %build clang++-19 %s -DTOOL -shared -fPIC -o %t.so
// RUN: %cxx %s -o %t
// RUN: %ompxray %t 2>&1 | FileCheck %s --check-prefixes=LABELS,ALONE
// RUN: env KOKKOS_TOOLS_LIBS='%t.so;next.so' %ompxray %t 2>&1 | FileCheck %s --check-prefixes=LABELS,CHAIN,GUEST
// RUN: env KOKKOS_PROFILE_LIBRARY=%t.so %ompxray %t 2>&1 | FileCheck %s --check-prefix=GUEST
// RUN: %ompxray %t own 2>&1 | FileCheck %s --check-prefix=OWN
// ALONE: the program sees no tool
// ALONE: fences: 0
// CHAIN: the tool's successors are ;next.so
// GUEST: fences: 1
// GUEST: the tool sees the region setup
// GUEST: the tool sees the View mirror in Host
// LABELS: warning: kernel receives a host pointer
// LABELS: in main, as the Kokkos kernel "smooth"
// LABELS: It is host heap memory, 128 bytes into mirror (256 bytes)
// OWN: fences: 1
// OWN: the program sees the region setup
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <string>

struct Space {
  char name[64];
};

// NOLINTBEGIN: Kokkos's names
#ifdef TOOL
extern "C" void kokkosp_init_library() {
  if (const char *list = std::getenv("KOKKOS_TOOLS_LIBS"))
    std::fprintf(stderr, "the tool's successors are %s\n",
                 std::strchr(list, ';'));
}
extern "C" void kokkosp_push_profile_region(const char *name) {
  std::fprintf(stderr, "the tool sees the region %s\n", name);
}
extern "C" void kokkosp_allocate_data(Space space, const char *label,
                                      const void *, std::uint64_t) {
  std::fprintf(stderr, "the tool sees the View %s in %s\n", label, space.name);
}
#else
enum Event { Init, Settings, Region, Allocate, BeginFor, EndFor };

namespace Kokkos::Tools::Experimental {

struct EventSet {
  void *callbacks[275];
} current;

EventSet get_callbacks() { return current; }

// A tool replaces every callback, also with null.
__attribute__((noinline)) void load_tool() {
  const char *older = std::getenv("KOKKOS_PROFILE_LIBRARY");
  const char *newer = std::getenv("KOKKOS_TOOLS_LIBS");
  if (older && newer && std::strcmp(older, newer) != 0)
    std::abort();
  const std::string list = newer ? newer : older ? older : "";
  if (list.empty())
    return;
  void *tool =
      dlopen(list.substr(0, list.find(';')).c_str(), RTLD_NOW | RTLD_GLOBAL);
  void **next = current.callbacks;
  for (const std::string name :
       {"init_library", "request_tool_settings", "push_profile_region",
        "allocate_data", "begin_parallel_for", "end_parallel_for"})
    *next++ = dlsym(tool, ("kokkosp_" + name).c_str());
}

} // namespace Kokkos::Tools::Experimental
// NOLINTEND

using namespace Kokkos::Tools::Experimental;

template <class... Values> static void tell(Event event, Values... values) {
  if (void *function = current.callbacks[event])
    reinterpret_cast<void (*)(Values...)>(function)(values...);
}

static void onRegion(const char *name) {
  std::fprintf(stderr, "the program sees the region %s\n", name);
}

int main(int argc, char **argv) {
  if (argc > 1)
    current.callbacks[Region] = reinterpret_cast<void *>(onRegion);
  if (!std::getenv("KOKKOS_TOOLS_LIBS"))
    std::fputs("the program sees no tool\n", stderr);
  load_tool();
  tell(Init);
  bool fences[256] = {true};
  tell(Settings, 1U, fences);
  std::fprintf(stderr, "fences: %d\n", fences[0]);
  tell(Region, "setup");
  auto *header = new double[48], *cells = header + 16;
  tell(Allocate, Space{"Host"}, "mirror", header, std::uint64_t{256});
  std::uint64_t id = 0;
  tell(BeginFor, "smooth", 0U, &id);
#pragma omp target
  cells[0] = 1;
  tell(EndFor, id);
  delete[] header;
}
#endif
