// The host's side of the access checks, fed with made-up events and log
// entries.
#include "MadeUpProgram.h"
#include "checks/access/AccessResults.h"
#include "checks/access/Checker.h"
#include "checks/access/Modules.h"
#include "checks/suite/LaunchCheck.h"
#include "model/HostTraps.h"

using namespace ompxray;

namespace {

/// A program with a rebuilt file.
struct AccessRun : MadeUpProgram {
  AccessRun() {
    access::addModule({.Version = layout::Version});
    access::CurrentLevel = AccessLevel::All;
    map();
  }
  ~AccessRun() {
    unmap();
    Events.publish(HostFree{Mapping.hostRange(), "free", 0});
    access::CurrentLevel = AccessLevel::Off;
  }

  /// As rebuilt host code does it.
  void store(std::size_t Index, char Value) {
    const AddressRange Byte{Mapping.Host + Index, 1};
    if (traps::noteWrite(Byte))
      Events.publish(HostStore{Byte, 1});
    Host[Index] = Value;
  }

  /// The indices in whose word a kernel would read an old value.
  std::vector<std::uint64_t> staleIndices() const {
    const access::CheckerLock Lock;
    access::Checker &Checks = *access::Checker::Current;
    Checks.applyHostWrites();
    std::vector<std::uint64_t> Found;
    for (const AddressRange Run : Checks.existing(0)
                                      ->atTarget(Mapping.Target)
                                      ->staleRunsIn(Mapping.hostRange()))
      Found.push_back(Run.Begin - Mapping.Host);
    return Found;
  }
};

/// A launch with a host pointer, and what the kernel's log then holds.
struct LoggedLaunch : MadeUpProgram {
  access::AccessResults match(std::vector<access::LoggedAccess> Log,
                              access::Ending Ended) {
    return access::matchLogToPointers(Ctx, L, {&Pointer, 1}, Log, Ended);
  }

  const Launch L{.Where = &Launched,
                 .On = {.IsCpu = true},
                 .Arguments = {{.PassedAs = Route::ImplicitSection,
                                .Used = true,
                                .Position = 0,
                                .Name = &Name,
                                .Value = Mapping.Host}}};
  const BadPointer Pointer{.Facts = {.Value = Mapping.Host,
                                     .Kind = PointerKind::HostHeap,
                                     .Extent = Mapping.hostRange()},
                           .Kind = FindingKind::UnmappedZeroLengthSection};
};

/// A test double that promises to watch a kernel, and then fails.
struct FailingAccesses final : AccessCheck {
  using AccessCheck::AccessCheck;
  bool prepareKernel(const Construct &) override { return true; }
  void startKernel(const LaunchBegin &, std::span<const BadPointer>,
                   Address) override {
    throw std::runtime_error("oops");
  }
  std::optional<std::vector<BadPointer>>
  finishWork(const Wait &, std::span<const BadPointer>) override {
    FAIL("it was switched off");
    return {};
  }
  bool reportLog(const Construct &, std::span<const BadPointer>) override {
    return false;
  }
  std::optional<DeviceUse> takeDeviceUse(int, AddressRange) override {
    return {};
  }
};

} // namespace

TEST_CASE_METHOD(AccessRun,
                 "a host write makes its word stale until it is sent") {
  send(Entered);
  store(4096, 2);
  CHECK(staleIndices() == std::vector<std::uint64_t>{4096});
  send(Updated);
  CHECK(staleIndices().empty());
}

TEST_CASE_METHOD(AccessRun,
                 "writing the value that the device has changes nothing") {
  send(Entered);
  store(4096, 1);
  CHECK(staleIndices().empty());
}

TEST_CASE_METHOD(AccessRun, "the two sides of an attached pointer may differ") {
  send(Entered);
  const Address OnDevice = 0x123450;
  Events.publish(
      Attach{Mapping,
             {{Mapping.Target + 64, sizeof OnDevice}, addressOf(&OnDevice)},
             Entered});
  store(64, 2);
  store(128, 2);
  CHECK(staleIndices() == std::vector<std::uint64_t>{128});
}

TEST_CASE_METHOD(AccessRun,
                 "a copy back of what nothing has set traps the host's reads") {
  Construct Enter{.L = {.Where = &Entered}, .HasDevice = true};
  Events.publish(DirectiveEnd{Enter});
  fetch(Updated);
  CHECK(traps::firstReadTrapIn(Mapping.hostRange()) == Mapping.Host);
}

TEST_CASE_METHOD(AccessRun, "a copy back of what was sent traps none") {
  send(Entered);
  fetch(Updated);
  CHECK(traps::firstReadTrapIn(Mapping.hostRange()) == 0);
}

TEST_CASE_METHOD(LoggedLaunch,
                 "an access through a bad pointer takes that pointer's place") {
  const auto Result = match({{{.What = layout::Problem::Forbidden,
                               .Flags = layout::Reads,
                               .Base = Mapping.Host,
                               .At = Mapping.Host + 8,
                               .Size = 4}}},
                            access::Ending::Complete);
  REQUIRE(Result.Findings.size() == 1);
  CHECK(Result.Findings[0].Kind == FindingKind::HostMemoryAccess);
  CHECK(Result.BadPointers.empty());
}

TEST_CASE_METHOD(LoggedLaunch,
                 "only a complete log shows that a pointer went unused") {
  CHECK(match({}, access::Ending::Complete).BadPointers.at(0).Use ==
        KernelUse::None);
  CHECK(match({}, access::Ending::Partial).BadPointers.at(0).Use ==
        KernelUse::Unknown);
}

TEST_CASE_METHOD(LoggedLaunch,
                 "a bad pointer is still reported if the access check fails") {
  static std::array<int, 8> Unmapped;
  Dispatcher Own(Ctx);
  const LaunchCheckParts Parts{
      Own.subscribe("pointers", makeSubscriber<PointerCheck>(Ctx)),
      Own.subscribe("accesses", makeSubscriber<FailingAccesses>(Ctx)),
      Own.subscribe("races", makeRaceCheck(Ctx))};
  Own.subscribe("launches", makeLaunchCheck(Ctx, Parts));
  Construct C{.L = L, .WaitsForKernel = true};
  C.L.Arguments[0].Value = C.L.Arguments[0].Base = addressOf(Unmapped.data());
  Own.publish(ArgumentsReady{C});
  Own.publish(LaunchBegin{C});
  Own.publish(LaunchEnd{C.L});
  Own.publish(Wait{C, {}, true});
  CHECK(kinds() == std::vector{FindingKind::UnmappedZeroLengthSection});
  CHECK(std::ranges::count(
            Ctx.Skips, Skip{SkipReason::OwnFailure, "accesses", "oops"}) == 1);
}
