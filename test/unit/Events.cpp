// The dispatcher and the checks, fed with made-up events.
#include "Catch.h"
#include "CollectingContext.h"
#include "checks/suite/Checks.h"
#include "events/Dispatcher.h"

using namespace ompxray;

namespace {

struct MadeUpRun {
  /// Publishes the start of a directive with one item.
  void directive(Operation Kind, AddressRange Section) {
    const Site Where{.Kind = Kind, .Recorded = {"made-up.c", 7, "main"}};
    Construct C{.L = {.Where = &Where},
                .Items = {{.Section = Section, .Name = &Name}}};
    Events.publish(DirectiveBegin{C});
  }
  void map() {
    Events.publish(Allocate{{.Host = 0x1000,
                             .Target = 0x9000,
                             .Size = 64,
                             .Name = &Name,
                             .CreatedAt = &Entered,
                             .DynamicRefs = 1}});
  }
  void release(const Site *At) {
    Events.publish(
        Release{*Ctx.copyOf(&DeviceTables::findAllocatedAt, 0x9000), At});
  }

  CollectingContext &Ctx = CollectingContext::make();
  Dispatcher Events{Ctx};
  const Variable Name{"a[0:n]"};
  const Site Entered{.Kind = Operation::Enter};
};

/// Notes whether the model has the mapping when each event comes.
struct Witness final : Subscriber {
  Witness(CheckContext &Ctx, std::vector<bool> &Seen)
      : Subscriber(Ctx), Seen(Seen) {}
  void onAllocate(const Allocate &) override { look(); }
  void onRelease(const Release &) override { look(); }
  void look() {
    Seen.push_back(Ctx.Tables.lock()->findHolder(0x9000) != nullptr);
  }

  std::vector<bool> &Seen;
};

struct Failing final : Subscriber {
  Failing(CheckContext &Ctx, int &Stops) : Subscriber(Ctx), Stops(Stops) {}
  void onAllocate(const Allocate &) override {
    throw std::runtime_error("oops");
  }
  void onRelease(const Release &) override { FAIL("it was switched off"); }
  void stop() override { ++Stops; }

  int &Stops;
};

} // namespace

TEST_CASE_METHOD(MadeUpRun, "subscribers see a mapping as it begins and ends") {
  std::vector<bool> Seen;
  Events.subscribe("witness", makeSubscriber<Witness>(Ctx, Seen));
  map();
  release(nullptr);
  CHECK(Seen == std::vector{true, true});
  CHECK_FALSE(Ctx.Tables.lock()->findHolder(0x9000));
}

TEST_CASE_METHOD(MadeUpRun, "a subscriber that fails is switched off alone") {
  int Stops = 0;
  std::vector<bool> Seen;
  Events.subscribe("failing", makeSubscriber<Failing>(Ctx, Stops));
  Events.subscribe("witness", makeSubscriber<Witness>(Ctx, Seen));
  map();
  release(nullptr);
  map();
  CHECK(Seen.size() == 3);
  CHECK(Stops == 1);
  CHECK(Ctx.Skips ==
        std::vector{Skip{SkipReason::OwnFailure, "failing", "oops"}});
}

TEST_CASE_METHOD(MadeUpRun, "an update needs its whole section to be mapped") {
  Events.subscribe("clauses", makeClauseCheck(Ctx));
  map();
  directive(Operation::Update, {0x1000, 64});
  CHECK(Ctx.Findings.empty());
  directive(Operation::Update, {0x1000, 72});
  REQUIRE(Ctx.Findings.size() == 1);
  CHECK(Ctx.Findings[0].Kind == FindingKind::UpdateUnmapped);
  CHECK(Ctx.Findings[0].Variable == "a[0:n]");
  CHECK(Ctx.Findings[0].Location.Line == 7);
}

TEST_CASE_METHOD(MadeUpRun, "a block can be freed once") {
  Events.subscribe("routines", makeRoutineCheck(Ctx));
  const Site Call{.Recorded = {"made-up.c", 9, "main"}};
  Events.publish(
      Allocate{{.Target = 0x9000, .Size = 64, .From = Origin::Block}});
  Events.publish(TargetFree{Call, 0x9000, 0});
  release(&Call);
  CHECK(Ctx.Findings.empty());
  Events.publish(TargetFree{Call, 0x9000, 0});
  REQUIRE(Ctx.Findings.size() == 1);
  CHECK(Ctx.Findings[0].Kind == FindingKind::DanglingDevicePointer);
}

TEST_CASE_METHOD(MadeUpRun,
                 "a mapping dangles without any check of lifetimes") {
  map();
  Events.publish(
      HostFree{{0x1000, 64}, "free", addressOf(__builtin_return_address(0))});
  CHECK(Ctx.copyOf(&DeviceTables::findHolder, 0x9000)->HostDied);
}
