// Has Kokkos load us as its tool, which tells us the labels of Views and
// kernels. Kokkos loads one tool only, so we load the user's, and pass
// everything on.
#include "explain/Notices.h"
#include "model/HostHeap.h"
#include "report/TextFormat.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"

#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <fmt/format.h>

using namespace ompxray;

namespace {

/// Child processes inherit it, and so find the user's tool too.
constexpr const char *GuestVariable = "OMPXRAY_KOKKOS_TOOL";

[[gnu::constructor]] void requestKokkosEvents() {
  runGuarded([] {
    for (const char *Variable : {"KOKKOS_PROFILE_LIBRARY", "KOKKOS_TOOLS_LIBS"})
      if (const char *Given = std::getenv(Variable);
          Given &&
          !std::filesystem::path(Given).filename().string().starts_with(
              "libompxray"))
        setenv(GuestVariable, Given, 1);
    unsetenv("KOKKOS_PROFILE_LIBRARY");
    setenv("KOKKOS_TOOLS_LIBS",
           std::filesystem::absolute(ownObjectPath()).c_str(), 1);
  });
}

/// Null if there is no such tool, or it lacks the function.
void *guestsFunction(const char *Name) {
  static void *const Library = []() -> void * {
    const char *Given = secure_getenv(GuestVariable);
    if (!Given || !*Given)
      return nullptr;
    const std::string First(Given, std::strcspn(Given, ";"));
    void *Loaded = dlopen(First.c_str(), RTLD_NOW | RTLD_GLOBAL);
    if (!Loaded)
      writeToStderr(noticeText(fmt::format(KokkosToolNotice, dlerror())));
    return Loaded;
  }();
  return Library ? dlsym(Library, Name) : nullptr;
}

struct SpaceHandle {
  std::array<char, 64> Name;
};

struct ToolSettings {
  bool RequiresFences;
};

void setKernelLabel(const char *Label) {
  runGuarded([Label] { CheckContext::kernelLabel() = Label; });
}

} // namespace

#define OMPXRAY_KOKKOS_FUNCTION extern "C" [[gnu::visibility("default")]] void
#define OMPXRAY_PASS_ON(Name, ...)                                             \
  static const auto Guests =                                                   \
      reinterpret_cast<decltype(&(Name))>(guestsFunction(#Name));              \
  if (Guests)                                                                  \
  Guests(__VA_ARGS__)

/// Unless asked not to, Kokkos waits for each kernel.
OMPXRAY_KOKKOS_FUNCTION kokkosp_request_tool_settings(std::uint32_t Count,
                                                      ToolSettings *Settings) {
  if (!std::getenv(GuestVariable))
    Settings->RequiresFences = false;
  OMPXRAY_PASS_ON(kokkosp_request_tool_settings, Count, Settings);
}

// A name ends when its memory is freed, which we see for ourselves.
OMPXRAY_KOKKOS_FUNCTION kokkosp_allocate_data(SpaceHandle Space,
                                              const char *Label,
                                              const void *Begin,
                                              std::uint64_t Size) {
  runGuarded([&] {
    if (State *Run = stateIfStarted()) {
      TheHostHeap.watchObjectAround(addressOf(Begin));
      Run->Names.add({addressOf(Begin), Size}, Label);
    }
  });
  OMPXRAY_PASS_ON(kokkosp_allocate_data, Space, Label, Begin, Size);
}

#define OMPXRAY_KOKKOS_KERNEL(Begin, End)                                      \
  OMPXRAY_KOKKOS_FUNCTION Begin(const char *Label, std::uint32_t Device,       \
                                std::uint64_t *Id) {                           \
    setKernelLabel(Label);                                                     \
    OMPXRAY_PASS_ON(Begin, Label, Device, Id);                                 \
  }                                                                            \
  OMPXRAY_KOKKOS_FUNCTION End(std::uint64_t Id) {                              \
    setKernelLabel("");                                                        \
    OMPXRAY_PASS_ON(End, Id);                                                  \
  }
OMPXRAY_KOKKOS_KERNEL(kokkosp_begin_parallel_for, kokkosp_end_parallel_for)
OMPXRAY_KOKKOS_KERNEL(kokkosp_begin_parallel_reduce,
                      kokkosp_end_parallel_reduce)
OMPXRAY_KOKKOS_KERNEL(kokkosp_begin_parallel_scan, kokkosp_end_parallel_scan)

// When Kokkos looks one of these up, it gets the user's function, or null.
#define OMPXRAY_ENTRY_POINT(Name)                                              \
  extern "C" void *ompxrayResolve_##Name() { return guestsFunction(#Name); }   \
  extern "C"                                                                   \
      [[gnu::visibility("default"), gnu::ifunc("ompxrayResolve_" #Name)]] void \
      Name();
#include "frontends/kokkos/EntryPoints.def"
