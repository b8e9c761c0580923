// Finds mappings that outlive their host data, or the program.
#include "checks/Downgrades.h"
#include "events/Subscriber.h"
#include "support/OwnStack.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

class HostLifetimeCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onMappedDataFree(const MappedDataFree &Event) override {
    if (Event.Mapping.isProgramsOwn())
      Ctx.report(downgraded(warning(
          MappedDataFreed{Event.Mapping, Event.Where, Event.Deallocator})));
  }

  void onMappedLocalReturn(const MappedLocalReturn &Event) override {
    if (outlivedItsFunction(Event.Mapping, Event.Frame))
      Ctx.report(warning(MappedLocalReturned{Event.Mapping, Event.Frame}));
  }

  void onDeviceFinalize(const DeviceFinalize &Event) override {
    if (Event.OwnsMappings)
      reportLeftovers(Event.DeviceNumber);
  }
  void onExit(const Exit &) override { reportLeftovers(AllDevices); }

private:
  static Finding warning(AnyFacts Facts) {
    return {FindingKind::HostFreedWhileMapped, Severity::Warning,
            std::move(Facts)};
  }

  /// Whether a mapping has outlived the function of its local variable.
  /// Guess: the function named "main" returns only as the program ends, so its
  /// variables are exempt. A main program with another name gets a needless
  /// warning.
  bool outlivedItsFunction(const Allocation &Mapping, const StackFrame &Frame) {
    if (!Mapping.isProgramsOwn() || !Mapping.isReferenced())
      return false;
    if (const std::string Function = Ctx.Program.functionOf(Frame);
        Function != "main")
      return !Function.empty();
    // The directive's function may have been inlined into main.
    const Variable *Name = Mapping.Name;
    if (!Name || Name->Parts.HasMember ||
        Ctx.Program.locate(*Mapping.CreatedAt).Function == "main")
      return false;
    const auto Local = Ctx.Program.variableOf(
        *Mapping.CreatedAt, Name->Parts.Root, Name->Declared.Line);
    return Local && !Local->Of->isPointer() && !Local->Of->IsFortran;
  }

  void reportLeftovers(int DeviceOrAll) {
    auto Snapshots = Ctx.Tables.lock()->snapshot(DeviceOrAll);
    const AddressRange Stack = thisThreadsStack();
    const auto Returned =
        Ctx.Tables.lock()->returned(Stack, programStackPointer());
    for (const auto &[Mapping, Frame] : Returned) {
      if (!outlivedItsFunction(Mapping, Frame))
        continue;
      for (DeviceSnapshot &Tables : Snapshots)
        if (std::erase_if(Tables.Mappings, [&](const Allocation &Entry) {
              return Entry.Target == Mapping.Target;
            }))
          Ctx.reportLate(warning(MappedLocalReturned{Mapping, Frame}));
    }
    for (const DeviceSnapshot &Tables : Snapshots) {
      reportLeaks(Tables.Mappings);
      reportLeaks(Tables.Blocks);
    }
  }

  /// One finding for each directive and variable.
  void reportLeaks(std::span<const Allocation> All) {
    std::vector<LeakedMappings> Leaks;
    std::map<std::pair<const Site *, const Variable *>, std::size_t> Index;
    for (const Allocation &Entry : All) {
      if (Entry.From != Origin::Block &&
          (!Entry.isProgramsOwn() || Entry.isPermanent() || Entry.HostDied))
        continue;
      const auto [Slot, IsNew] =
          Index.try_emplace({Entry.CreatedAt, Entry.Name}, Leaks.size());
      if (IsNew)
        Leaks.push_back({Entry});
      ++Leaks[Slot->second].Count;
      Leaks[Slot->second].Bytes += Entry.Size;
    }
    for (const LeakedMappings &Leak : Leaks)
      Ctx.reportLate({FindingKind::LeakedMapping, Severity::Note, Leak});
  }
};

} // namespace

std::unique_ptr<Subscriber> makeHostLifetimeCheck(CheckContext &Ctx) {
  return makeSubscriber<HostLifetimeCheck>(Ctx);
}

} // namespace ompxray
