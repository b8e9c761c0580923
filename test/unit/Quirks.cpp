// What holds for each version of a runtime, as measured on that version. The
// lit test that a row of Quirks.def names shows its effect.
#include "frontends/Quirks.h"
#include "Catch.h"
#include "frontends/libomptarget/abi/Abi.h"

#include <set>

using namespace ompxray;

namespace {

/// All that hold while Which is the only component with a known version.
std::set<Quirk> quirksOf(Component Which, int Version) {
  std::set<Quirk> Found;
  majorVersionOf(Which) = Version;
#define OMPXRAY_QUIRK(Enumerator, Of, ...)                                     \
  if (Component::Of == Which && has(Quirk::Enumerator))                        \
    Found.insert(Quirk::Enumerator);
#include "frontends/Quirks.def"
  majorVersionOf(Which) = 0;
  return Found;
}

} // namespace

TEST_CASE("each version of libomptarget has its own quirks") {
  using enum Quirk;
  const auto Of = [](int Version) {
    return quirksOf(Component::Libomptarget, Version);
  };
  CHECK(Of(0) == std::set{UseDevicePtrGivesNull});
  CHECK(Of(18) == std::set{Unsupported, UseDevicePtrGivesNull});
  CHECK(Of(19) == std::set{UseDevicePtrGivesNull, RejectsCuda13Images});
  CHECK(Of(21) == std::set{UseDevicePtrGivesNull, RejectsCuda13Images});
  CHECK(Of(22).empty());
  CHECK(Of(23) == std::set{CountsMapperRoot, TranslatesIndirectCalls});
  CHECK(Of(24) == Of(23));
}

TEST_CASE("AMD's fork and HIP have theirs") {
  using enum Quirk;
  CHECK(quirksOf(Component::AmdLibomptarget, 0).empty());
  CHECK(quirksOf(Component::AmdLibomptarget, 19) ==
        std::set{AttachBitIsHigher});
  CHECK(quirksOf(Component::Hip, 5).empty());
  CHECK(quirksOf(Component::Hip, 6) == std::set{HasUnregisteredMemoryType});
  CHECK(quirksOf(Component::Hip, 7) ==
        std::set{HasUnregisteredMemoryType, KeepsLastError});
}

TEST_CASE("AMD's map bits are told from LLVM's") {
  using namespace ompxray::abi;
  CHECK(fromAmdBits(0x8000 | Always) == (ompxray::abi::Attach | Always));
  CHECK(fromAmdBits(0x10000 | ReturnParameter) ==
        (NullifyIfUnmapped | ReturnParameter));
  for (const std::uint64_t Own :
       {ompxray::abi::Attach | Private, NullifyIfUnmapped | ReturnParameter})
    CHECK(fromAmdBits(Own) == Own);
}
