// Each row of Quirks.def holds for its versions only. The lit test that a row
// names shows its effect.
#include "frontends/Quirks.h"
#include "Catch.h"

using namespace ompxray;

namespace {

constexpr int Newest = 99;

void checkQuirk(Quirk Which, Component Of, int First, int Last) {
  for (int Version = 0; Version <= Newest; ++Version) {
    majorVersionOf(Of) = Version;
    CHECK(has(Which) == (First <= Version && Version <= Last));
  }
  majorVersionOf(Of) = 0;
}

} // namespace

TEST_CASE("a quirk follows the version of its component") {
#define OMPXRAY_QUIRK(Enumerator, Of, First, Last, Test)                       \
  checkQuirk(Quirk::Enumerator, Component::Of, First, Last);
#include "frontends/Quirks.def"
#include "frontends/abi/Abi.h"
}

TEST_CASE("AMD's map bits are told from LLVM's") {
  using namespace ompxray::abi;
  CHECK(fromAmdBits(0x8000 | Always) == (Attach | Always));
  CHECK(fromAmdBits(0x10000 | ReturnParameter) ==
        (NullifyIfUnmapped | ReturnParameter));
  for (const std::uint64_t Own :
       {Attach | Private, NullifyIfUnmapped | ReturnParameter})
    CHECK(fromAmdBits(Own) == Own);
}
