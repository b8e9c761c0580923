// The heap's shadow, on made-up addresses.
#include "model/HostHeap.h"
#include "Catch.h"

#include <rapidcheck.h>

using namespace ompxray;

TEST_CASE("any byte of an object finds it, and no other byte does") {
  CHECK(rc::check([] {
    // Just below a region's end, so that objects cross into the next.
    const Address Begin =
        (Address{1} << 40) - 16 * *rc::gen::inRange<Address>(1, 9000);
    const std::uint64_t Size = *rc::gen::inRange<std::uint64_t>(1, 100)
                               << *rc::gen::inRange(0, 27);
    const Address Inside = Begin + *rc::gen::inRange<std::uint64_t>(0, Size);
    TheHostHeap.add(Begin, Size);
    const auto Found = TheHostHeap.containing(Inside);
    const bool Beyond = TheHostHeap.containing(Begin + Size) ||
                        TheHostHeap.containing(Begin - 1);
    RC_ASSERT(TheHostHeap.removeUnlessWatched(Begin));
    RC_ASSERT(Found.has_value());
    RC_ASSERT((Found->Range == AddressRange{Begin, Size}));
    RC_ASSERT(!Beyond);
    RC_ASSERT(!TheHostHeap.containing(Inside));
    RC_ASSERT(TheHostHeap.wasFreed(Begin));
  }));
}

TEST_CASE("a watch ends with its object") {
  constexpr Address Begin = Address{1} << 41;
  TheHostHeap.add(Begin + 64, 32);
  TheHostHeap.watch(Begin + 64);
  CHECK_FALSE(TheHostHeap.removeUnlessWatched(Begin + 64));
  TheHostHeap.remove(Begin + 64, true);
  TheHostHeap.add(Begin, 256);
  CHECK_FALSE(TheHostHeap.wasFreed(Begin + 64));
  CHECK(TheHostHeap.removeUnlessWatched(Begin));
}
