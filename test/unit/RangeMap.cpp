// RangeMap against an array with a value for each address.
#include "support/RangeMap.h"
#include "Catch.h"

#include <rapidcheck.h>

using namespace ompxray;

TEST_CASE("a range map has the value that was last assigned to each address") {
  CHECK(rc::check([] {
    constexpr int Addresses = 40;
    RangeMap<int> Map;
    std::array<int, Addresses> Expected{};
    for (int Value = 1; Value <= 12; ++Value) {
      const int Begin = *rc::gen::inRange(0, Addresses),
                End = *rc::gen::inRange(Begin, Addresses + 1);
      const AddressRange Range{static_cast<Address>(Begin),
                               static_cast<Address>(End - Begin)};
      const bool Cuts = *rc::gen::arbitrary<bool>();
      if (Cuts)
        Map.cut(Range);
      else
        Map.assign(Range, Value);
      std::fill(Expected.begin() + Begin, Expected.begin() + End,
                Cuts ? 0 : Value);
    }
    for (Address At = 0; At < Addresses; ++At)
      RC_ASSERT((Map.find(At) ? *Map.find(At) : 0) == Expected[At]);
  }));
}

TEST_CASE("a new value replaces those that it overlaps as a whole") {
  RangeMap<char> Map;
  Map.emplace({10, 10}, 'a');
  Map.emplace({20, 10}, 'b');
  Map.emplace({40, 10}, 'c');
  Map.emplace({25, 10}, 'd');
  CHECK(*Map.find(19) == 'a');
  CHECK(Map.gapAround(22) == AddressRange{20, 5});
  Map.eraseStartingIn({15, 26});
  CHECK(Map.size() == 1);
  CHECK(*Map.find(10) == 'a');
}
