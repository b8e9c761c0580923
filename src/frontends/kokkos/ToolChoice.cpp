// Has Kokkos load our tool, where that takes nothing from the program.
//
// Only Kokkos's own question for KOKKOS_TOOLS_LIBS gets our answer. The
// environment stays as it is, since the program, its children and each tool of
// a chain read the variable too.
#include "frontends/libc/Allocator.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"
#include "symbols/ObjectFile.h"

#include <cstring>
#include <unistd.h>

using namespace ompxray;

namespace {

/// Kokkos::Tools::Experimental::get_callbacks()
constexpr const char *GetCallbacks =
    "_ZN6Kokkos5Tools12Experimental13get_callbacksEv";

/// Kokkos pads its struct to 275 pointers, so that the size never changes.
using EventSet = std::array<void *, 275>;

/// Loading a tool replaces all callbacks that the program has set, so it takes
/// a look at those to be safe.
bool isKokkosWithoutCallbacks(Address Caller) {
  const auto Code = findLoadedSegment(Caller);
  if (!Code)
    return false;
  ObjectFile File(Code->Path);
  const auto Asking = File.symbolAt(Caller - 1 - Code->Bias);
  const auto Getter = Asking && Asking->LinkerName.starts_with("_ZN6Kokkos")
                          ? File.symbolNamed(GetCallbacks)
                          : std::nullopt;
  return Getter && reinterpret_cast<EventSet (*)()>(pointerTo(
                       Getter->Range.Begin + Code->Bias))() == EventSet{};
}

/// Null if Kokkos is to get the true value.
[[gnu::noinline]] char *kokkosToolFor(Address Caller) {
  char *Answer = nullptr;
  runGuarded([&] {
    static auto *const Tool =
        new std::string(fileBesideLibrary(OMPXRAY_KOKKOS_TOOL_FILE));
    // Kokkos aborts if its older variable names another tool.
    if (!std::getenv("KOKKOS_PROFILE_LIBRARY") &&
        isKokkosWithoutCallbacks(Caller) && ::access(Tool->c_str(), R_OK) == 0)
      Answer = Tool->data();
  });
  return Answer;
}

} // namespace

OMPXRAY_WRAPPER char *getenv(const char *Name) noexcept {
  if (*Name == 'K' && std::strcmp(Name, "KOKKOS_TOOLS_LIBS") == 0)
    if (char *Tool = kokkosToolFor(addressOf(__builtin_return_address(0))))
      return Tool;
  const auto Real = OMPXRAY_REAL(getenv, char *(const char *));
  return Real ? Real(Name) : nullptr;
}
