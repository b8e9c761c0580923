// Corners of the replay that compilers rarely reach. The lit test
// tables/random-maps.cpp holds the rest against the real runtime.
#include "frontends/libomptarget/abi/CountReplay.h"
#include "Catch.h"

using namespace ompxray;

namespace {

struct Replaying {
  Replaying() { Tables.addDevice(0, "test", {}); }
  std::uint32_t refsAt(Address Host) {
    const Allocation *Entry = Tables.table(0).find({Host, 1});
    return Entry ? Entry->DynamicRefs : 0;
  }

  void allocated(Address Host, AddressRange Target) {
    if (const auto New = Replay.allocated(Tables, Host, Target))
      Tables.add(*New);
  }

  DeviceTables Tables;
  Site Where;
  CountReplay Replay;
};

} // namespace

TEST_CASE_METHOD(Replaying, "an alias counts only after its target is mapped") {
  const RawMapItem Alias{1008, {1008, 0}, abi::Implicit};
  const std::vector<RawMapItem> Items{
      Alias, {1000, {1000, 64}, abi::To}, Alias};
  Replay.startEntering(Items, Where, 0);
  allocated(1000, {9000, 64});
  Replay.finish(Tables);
  CHECK(refsAt(1000) == 2);
}

TEST_CASE_METHOD(Replaying, "a private copy is no mapping") {
  const std::vector<RawMapItem> Items{
      {1000, {1000, 2048}, abi::To | abi::Private}};
  Replay.startEntering(Items, Where, 0);
  allocated(1000, {9000, 2048});
  CHECK(Tables.table(0).entries().empty());
}

TEST_CASE_METHOD(Replaying, "a mapper that pushes nothing is passed over") {
  const std::vector<RawMapItem> Items{
      {1000, {1000, 0}, abi::To, nullptr, true},
      {2000, {2000, 16}, abi::To, nullptr, true}};
  const RawMapItem Component{2000, {2000, 16}, abi::To};
  Replay.startEntering(Items, Where, 0);
  CHECK(Replay.beginMapper(Tables, Component) == &Items[1]);
  Replay.addComponent(Component);
  allocated(2000, {9000, 16});
  CHECK(refsAt(2000) == 1);
}
