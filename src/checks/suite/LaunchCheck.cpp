#include "checks/suite/LaunchCheck.h"

#include "checks/pointers/Pointers.h"
#include "events/Dispatcher.h"

namespace ompxray {

struct LaunchCheckData {
  std::vector<BadPointer> BadPointers;
  /// The bad pointers that are reported after the kernel, since it may set
  /// them.
  std::vector<BadPointer> Postponed;
  /// The kernel was rebuilt, so all are reported after it has run.
  bool ChecksAccesses = false;
};

namespace {

class LaunchCheck final : public Subscriber {
public:
  LaunchCheck(CheckContext &Ctx, LaunchCheckParts Parts)
      : Subscriber(Ctx), Pointers(Parts.Pointers), Accesses(Parts.Accesses),
        Races(Parts.Races) {}

  void onArgumentsReady(const ArgumentsReady &Event) override {
    Construct &C = Event.C;
    LaunchCheckData &Own = restart(C);
    Accesses.attempt([&] { Own.ChecksAccesses = Accesses.prepareKernel(C); });
    if (!Pointers.attempt([&] { Pointers.find(C.L, Own.BadPointers); }))
      Own.BadPointers.clear();
    Events->publish(PointersFound{C.L, Own.BadPointers});
  }

  void onLaunchBegin(const LaunchBegin &Event) override {
    LaunchCheckData &Own = *dataOf(Event.C);
    Address Trace = 0;
    Races.attempt(
        [&] { Trace = Races.startKernel(Event, Own.ChecksAccesses); });
    Own.ChecksAccesses &= Accesses.attempt(
        [&] { Accesses.startKernel(Event, Own.BadPointers, Trace); });
    if (Own.ChecksAccesses || Own.BadPointers.empty())
      return;
    Pointers.attempt([&] {
      Own.Postponed = Pointers.reportBeforeKernel(Event.C, Own.BadPointers);
    });
    Events->publish(PointersReported{Event.C.L, Own.BadPointers});
  }

  void onWait(const Wait &Event) override {
    LaunchCheckData *Own = Event.EndsKernel ? dataOf(Event.C) : nullptr;
    Accesses.attempt([&] {
      if (auto Left = Accesses.finishWork(Event, Own ? Own->BadPointers
                                                     : std::span<BadPointer>());
          Left && Own)
        Own->BadPointers = std::move(*Left);
    });
    const Launch &L = Event.C.L;
    if (Own && !Own->Postponed.empty())
      Pointers.attempt([&] {
        Pointers.reportPostponed(L, std::exchange(Own->Postponed, {}));
      });
    if (!Own || !Own->ChecksAccesses || Own->BadPointers.empty())
      return;
    Pointers.attempt([&] { Pointers.reportAfterKernel(L, Own->BadPointers); });
    Events->publish(PointersReported{L, Own->BadPointers});
  }

  void onDirectiveEnd(const DirectiveEnd &Event) override {
    if (const LaunchCheckData *Own = dataOf(Event.C);
        Own && !Event.C.L.isKernel())
      Pointers.attempt(
          [&] { reportBadPointers(Ctx, Event.C.L, Own->BadPointers); });
  }

  void onCrash(const Crash &Event) override {
    const Construct &C = Event.Blamed;
    const LaunchCheckData Own = dataOf(C) ? *dataOf(C) : LaunchCheckData{};
    bool IsExplained = C.expectsAbort();
    Accesses.attempt(
        [&] { IsExplained |= Accesses.reportLog(C, Own.BadPointers); });
    for (const BadPointer &Pointer : Own.Postponed)
      Pointers.attempt([&] { Ctx.reportLate(findingFor(C.L, Pointer)); });
    Events->publish(CrashSuspects{C, Event.What, Own.BadPointers, IsExplained});
  }

private:
  /// Null until the construct's ArgumentsReady.
  static LaunchCheckData *dataOf(const Construct &C) {
    return C.HasArguments ? C.OfLaunchCheck.get() : nullptr;
  }

  /// The lists keep their memory, unless a copy of an earlier launch needs
  /// them.
  static LaunchCheckData &restart(Construct &C) {
    if (C.OfLaunchCheck.use_count() != 1)
      C.OfLaunchCheck = std::make_shared<LaunchCheckData>();
    LaunchCheckData &Own = *C.OfLaunchCheck;
    Own.BadPointers.clear();
    Own.Postponed.clear();
    Own.ChecksAccesses = false;
    return Own;
  }

  PointerCheck &Pointers;
  AccessCheck &Accesses;
  RaceCheck &Races;
};

} // namespace

std::unique_ptr<Subscriber> makeLaunchCheck(CheckContext &Ctx,
                                            LaunchCheckParts Parts) {
  return makeSubscriber<LaunchCheck>(Ctx, Parts);
}

} // namespace ompxray
