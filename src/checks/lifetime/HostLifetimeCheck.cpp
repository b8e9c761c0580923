// Finds mappings that outlive their host data, or the program.
#include "events/Subscriber.h"
#include "model/HostHeap.h"
#include "support/OwnStack.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

class HostLifetimeCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onHostFree(const HostFree &Event) override {
    if (Event.IsChildsCleanup || !Ctx.Tables.lock()->mapsLiveData(Event.Freed))
      return;
    const Site &Where = Ctx.siteOf(Event.Caller);
    const std::vector<Allocation> Dangling =
        Ctx.Tables.lock()->hostDied(Event.Freed, &Where);
    for (const Allocation &Mapping : Dangling)
      if (Mapping.isProgramsOwn())
        Ctx.report(warning(MappedDataFreed{Mapping, Where, Event.Deallocator}));
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    if (!Event.ReturnedTo)
      return;
    const auto Returned =
        Ctx.Tables.lock()->takeReturned(thisThreadsStack(), Event.ReturnedTo);
    for (const auto &[Mapping, Frame] : Returned)
      if (outlivedItsFunction(Mapping, Frame))
        Ctx.report(warning(MappedLocalReturned{Mapping, Frame}));
  }

  /// Ties the mappings of local variables to their frames.
  void onDirectiveEnd(const DirectiveEnd &Event) override {
    const Construct &C = Event.C;
    if (!C.Found.MapsNewData || C.L.Where->Kind != Operation::Enter ||
        !TheHostHeap.isOn())
      return;
    const AddressRange Stack = thisThreadsStack();
    std::optional<StackFrame> Frame;
    for (const MapItem &Item : C.Items) {
      const Address Begin = Item.Section.Begin;
      if (!Item.Section.Size || Item.IsPart || !Stack.contains(Begin))
        continue;
      if (!Frame || !Frame->Range.contains(Begin))
        Frame = frameHolding(Begin);
      if (Frame)
        Ctx.Tables.lock()->tieToFrame(C.L.DeviceNumber, Begin, *Frame);
    }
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

  /// main's own variables have too, but that harms nothing.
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
