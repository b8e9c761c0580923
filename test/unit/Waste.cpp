// The waste check, fed with made-up events.
#include "MadeUpProgram.h"

using namespace ompxray;

namespace {

struct WasteRun : MadeUpProgram {
  WasteRun() : MadeUpProgram("waste=on") {}
  std::vector<FindingKind> finish() {
    Events.publish(Exit{});
    return kinds();
  }
};

} // namespace

TEST_CASE_METHOD(WasteRun, "sending the same bytes again is redundant") {
  map();
  send(Entered);
  launch();
  send(Updated);
  launch();
  unmap();
  REQUIRE(finish() == std::vector{FindingKind::RedundantTransfer});
  CHECK(Ctx.Findings[0].Location.Line == 2);
  CHECK(Ctx.Findings[0].Wasted->Bytes == Size);
}

TEST_CASE_METHOD(WasteRun,
                 "sending bytes that the host has changed is no waste") {
  map();
  send(Entered);
  launch();
  Host.back() = 2;
  send(Updated);
  launch();
  unmap();
  CHECK(finish().empty());
}

TEST_CASE_METHOD(
    WasteRun,
    "sending the same bytes is needed once a kernel has changed them") {
  map();
  send(Entered);
  launch();
  OnDevice[7] = 2;
  send(Updated);
  launch();
  unmap();
  CHECK(finish().empty());
}

TEST_CASE_METHOD(WasteRun,
                 "a copy that another replaces before any kernel is unused") {
  map();
  send(Entered);
  Host[0] = 2;
  send(Updated);
  launch();
  unmap();
  REQUIRE(finish() == std::vector{FindingKind::UnusedTransfer});
  CHECK(Ctx.Findings[0].Location.Line == 1);
}

TEST_CASE_METHOD(
    WasteRun, "mapping the same data for each kernel is repeated allocation") {
  for (int Step = 0; Step < 5; ++Step) {
    map();
    launch();
    unmap();
  }
  REQUIRE(finish() == std::vector{FindingKind::RepeatedAllocation});
  CHECK(Ctx.Findings[0].Wasted->Count == 4);
}
