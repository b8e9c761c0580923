// A test double of a front end: it publishes the events of one mapped array to
// all checks. The device's copy is host memory, as on the CPU device.
#pragma once

#include "Catch.h"
#include "CollectingContext.h"
#include "checks/suite/Checks.h"

namespace ompxray {

struct MadeUpProgram {
  static constexpr std::uint64_t Size = 128 << 10;

  explicit MadeUpProgram(std::string_view OptionList = "")
      : Ctx(CollectingContext::make({.IsCpu = true}, optionsOf(OptionList))) {
    subscribeChecks(Ctx, Events);
  }

  void map() {
    Events.publish(DataOperationTime{0, 1, false});
    Events.publish(Allocate{Mapping});
  }
  void unmap() {
    Events.publish(Release{
        *Ctx.copyOf(&DeviceTables::findAllocatedAt, Mapping.Target), &Exited});
    Events.publish(DataOperationTime{0, 1, false});
  }
  void send(const Site &At, const void *Task = nullptr) {
    Events.publish(
        CopyToDevice{0, {Mapping.targetRange(), Mapping.Host}, &At, {}, Task});
    std::ranges::copy(Host, OnDevice.begin());
    Events.publish(DataOperationTime{0, 1, false});
  }
  void fetch(const Site &At, const void *Task = nullptr) {
    const CopyBack Copy{Mapping.targetRange(), Mapping.Host, 0};
    Construct C{.L = {.Where = &At}};
    Events.publish(CopyFromDevice{Copy, &At, true, Task});
    std::ranges::copy(OnDevice, Host.begin());
    Events.publish(DataOperationTime{0, 1, false});
    Events.publish(Wait{C, {&Copy, 1}, false});
  }
  /// Of a kernel that was not rebuilt.
  void launch() {
    Construct C{.L = {.Where = &Launched,
                      .On = {.IsCpu = true},
                      .Arguments = {{.PassedAs = Route::Storage,
                                     .Used = true,
                                     .Position = 0,
                                     .Base = Mapping.Host,
                                     .Value = Mapping.Host,
                                     .Size = Size,
                                     .Target = Mapping.Target}}},
                .WaitsForKernel = true};
    Events.publish(ArgumentsReady{C});
    Events.publish(LaunchBegin{C});
    Events.publish(LaunchEnd{C.L});
    Events.publish(Wait{C, {}, true});
  }

  std::vector<FindingKind> kinds() const {
    std::vector<FindingKind> All;
    All.reserve(Ctx.Findings.size());
    for (const Diagnostic &Found : Ctx.Findings)
      All.push_back(Found.Kind);
    return All;
  }

  static Options optionsOf(std::string_view List) {
    Options Chosen;
    REQUIRE(Chosen.apply(List).empty());
    return Chosen;
  }

  CollectingContext &Ctx;
  Dispatcher Events{Ctx};
  std::vector<char> Host = std::vector<char>(Size, 1),
                    OnDevice = std::vector<char>(Size);
  const Variable Name{"a[0:n]"};
  const Site Entered{Operation::Enter, {"made-up.c", 1}},
      Updated{Operation::Update, {"made-up.c", 2}},
      UpdatedAgain{Operation::Update, {"made-up.c", 3}},
      Launched{Operation::Launch, {"made-up.c", 4}},
      Exited{Operation::Exit, {"made-up.c", 5}};
  const Allocation Mapping{.Host = addressOf(Host.data()),
                           .HostBase = addressOf(Host.data()),
                           .Target = addressOf(OnDevice.data()),
                           .Size = Size,
                           .Name = &Name,
                           .CreatedAt = &Entered,
                           .DynamicRefs = 1};
};

} // namespace ompxray
