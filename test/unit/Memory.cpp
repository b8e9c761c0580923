// The tables, and the memory of what was released.
#include "Catch.h"
#include "model/DeviceTables.h"

#include <rapidcheck.h>

using namespace ompxray;

namespace {

Allocation mapping(Address Host, std::uint64_t Size, Address Target) {
  return {.Host = Host,
          .HostBase = Host,
          .Target = Target,
          .Size = Size,
          .DynamicRefs = 1};
}

} // namespace

TEST_CASE("a zero-length section matches down to the base, not at the end") {
  MappingTable Table;
  Allocation Entry = mapping(1064, 32, 9000);
  Entry.HostBase = 1000;
  Table.insert(Entry);
  CHECK(Table.find({1000, 0}));
  CHECK(Table.find({1095, 0}));
  CHECK_FALSE(Table.find({999, 0}));
  CHECK_FALSE(Table.find({1096, 0}));
  CHECK_FALSE(Table.find({1000, 1}));
}

TEST_CASE("lookup agrees with a search of every entry") {
  CHECK(rc::check([] {
    MappingTable Table;
    std::vector<AddressRange> Ranges;
    for (Address Slot = 0; Slot < 8; ++Slot)
      if (*rc::gen::arbitrary<bool>()) {
        Ranges.push_back(
            {100 + Slot * 10, *rc::gen::inRange<std::uint64_t>(1, 11)});
        Table.insert(mapping(Ranges.back().Begin, Ranges.back().Size, 0));
      }
    const AddressRange Section{*rc::gen::inRange<Address>(90, 190),
                               *rc::gen::inRange<std::uint64_t>(1, 25)};
    const auto Found = Table.lookup(Section);
    RC_ASSERT((Found.Entry != nullptr) ==
              std::ranges::any_of(
                  Ranges, [&](AddressRange R) { return R.overlaps(Section); }));
    RC_ASSERT(Found.Contained ==
              std::ranges::any_of(
                  Ranges, [&](AddressRange R) { return R.contains(Section); }));
  }));
}

TEST_CASE("a late deletion does not remove the mapping's successor") {
  DeviceTables Tables;
  Tables.addDevice(0, "test", {});
  Tables.add(mapping(1000, 64, 9000));
  Tables.add(mapping(1000, 64, 9500));
  Tables.release(9000, nullptr, 0);
  REQUIRE(Tables.table(0).entries().size() == 1);
  CHECK(Tables.table(0).find({1000, 1})->Target == 9500);
  CHECK_FALSE(Tables.findTarget(9000));
}

TEST_CASE("a full history keeps the last copy each way, and counts repeats") {
  const std::array<Site, 10> Sites;
  History Past;
  Past.add(MappingEventKind::CopiedIn, &Sites[0]);
  Past.add(MappingEventKind::CopiedOut, &Sites[1]);
  for (const Site &Where : Sites)
    for (int Round = 0; Round < 3; ++Round)
      Past.add(MappingEventKind::Retained, &Where, 2);
  CHECK(Past.last(MappingEventKind::CopiedIn) == &Sites[0]);
  CHECK(Past.last(MappingEventKind::CopiedOut) == &Sites[1]);
  REQUIRE(Past.events().size() == History::Length);
  CHECK(Past.events().back().Where == &Sites[9]);
  CHECK(Past.events().back().Times == 3);
}

TEST_CASE("a padded mapping is released by its allocation's address") {
  DeviceTables Tables;
  Tables.addDevice(0, "test", {});
  Allocation Entry = mapping(1004, 12, 9004);
  Entry.Padding = 4;
  Tables.add(Entry);
  Tables.release(9000, nullptr, 0);
  CHECK(Tables.table(0).entries().empty());
  CHECK(Tables.findReleasedHost(0, 1008));
}

TEST_CASE("short-lived mappings do not push a freed block out of memory") {
  DeviceTables Tables;
  Tables.addDevice(0, "test", {});
  Tables.add({.Target = 500, .Size = 8, .From = Origin::Block});
  Tables.release(500, nullptr, 0);
  for (Address Round = 0; Round <= DeviceTables::HistoryLength; ++Round) {
    Tables.add(mapping(1000, 8, 9000 + Round * 8));
    Tables.release(9000 + Round * 8, nullptr, 0);
  }
  CHECK(Tables.findReleasedTarget(504));
  CHECK(Tables.findReleasedTarget(9008));
  CHECK_FALSE(Tables.findReleasedTarget(9000));
}

TEST_CASE("only an association is added over part of another entry") {
  DeviceTables Tables;
  Tables.addDevice(0, "CPU", {});
  Tables.add(
      {.Host = 0x1000, .HostBase = 0x1000, .Target = 0x9000, .Size = 64});
  Allocation New{.Host = 0x1010,
                 .HostBase = 0x1010,
                 .Target = 0xa000,
                 .Size = 8,
                 .From = Origin::DeclareTarget};
  CHECK_FALSE(Tables.addUnlessPresent(New));
  New.From = Origin::Association;
  CHECK(Tables.addUnlessPresent(New));
  CHECK_FALSE(Tables.addUnlessPresent(New));
  CHECK(Tables.table(0).entries().size() == 2);
}
