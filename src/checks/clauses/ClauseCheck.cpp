// Checks a directive's map items against the table and their host objects,
// before the runtime acts on them.
#include "checks/clauses/HostObjects.h"
#include "events/Dispatcher.h"
#include "model/HostHeap.h"
#include "symbols/CallStack.h"

namespace ompxray {
namespace {

/// Checks the items of one event.
class ItemChecker {
public:
  ItemChecker(CheckContext &Ctx, Dispatcher &Events, Construct &C,
              std::span<const MapItem> Items)
      : Ctx(Ctx), Events(Events), C(C), Items(Items) {}

  /// IsAbsent spares it the lookup.
  void check(const MapItem &Item, bool IsAbsent);

private:
  DirectiveItem about(const MapItem &Item) const {
    return {Where, C.L.DeviceNumber, Item};
  }
  void report(FindingKind Kind, Severity Level, AnyFacts Facts) {
    if (!Callers)
      Callers = hashOfCallers(Where);
    Ctx.report({Kind, Level, std::move(Facts), *Callers});
  }
  void checkDangling(const MapItem &Item, const Allocation &Old);
  void checkNewMapping(const MapItem &Item);
  void checkCollision(const MapItem &Item, const Allocation &Other);
  void reportNotMapped(const MapItem &Item,
                       const std::optional<Allocation> &Partly);
  std::optional<HostObject> overrunObjectOf(const Site &At,
                                            const MapItem &Item);

  CheckContext &Ctx;
  Dispatcher &Events;
  Construct &C;
  std::span<const MapItem> Items;
  const Site &Where = *C.L.Where;
  std::optional<std::size_t> Callers;
};

void ItemChecker::checkDangling(const MapItem &Item, const Allocation &Old) {
  if (Item.IsPart || !Old.isProgramsOwn())
    return;
  if (Old.BlockDied) {
    if (Where.Kind == Operation::Launch || Where.Kind == Operation::Update)
      report(FindingKind::DanglingDevicePointer,
             Item.Section.Size ? Severity::Error : Severity::Warning,
             FreedBlockUsed{about(Item), Old});
    return;
  }
  // Freeing the host copy and going on with the device's is only the earlier
  // warning. It gets worse when another object moves in.
  const Address Begin = Item.Section.Begin;
  if (Where.Kind == Operation::Exit
          ? Item.CopiesBack && Old.DynamicRefs == 1 && Item.Section.Size
          : Ctx.Stacks.contains(Begin) || TheHostHeap.containing(Begin))
    report(FindingKind::HostFreedWhileMapped,
           Item.Section.Size ? Severity::Error : Severity::Warning,
           DanglingMappingReused{about(Item), Old});
}

std::optional<HostObject> ItemChecker::overrunObjectOf(const Site &At,
                                                       const MapItem &Item) {
  const auto Object =
      TheHostHeap.isOn() ? hostObjectOf(Ctx, At, Item) : std::nullopt;
  return Object && !Object->Range.contains(Item.Section) ? Object
                                                         : std::nullopt;
}

/// Two sections that overlap are often two objects, one of which is overrun.
void ItemChecker::checkCollision(const MapItem &Item, const Allocation &Other) {
  Events.publish(AbortExpected{C});
  if (const auto Object = overrunObjectOf(Where, Item))
    return report(FindingKind::MapOverrunsObject, Severity::Error,
                  SectionOverrun{about(Item), *Object, Other});
  // If Other is the one, that was reported when it was mapped.
  if (Other.HostDied || !Other.CreatedAt || Other.From == Origin::Association ||
      !overrunObjectOf(*Other.CreatedAt, {.Section = Other.hostRange(),
                                          .Base = Other.HostBase,
                                          .Name = Other.Name,
                                          .Ordinal = -1}))
    report(FindingKind::MapExtendsMapping, Severity::Error,
           MappingExtended{about(Item), Other});
}

void ItemChecker::reportNotMapped(const MapItem &Item,
                                  const std::optional<Allocation> &Partly) {
  if (Item.MustBePresent)
    Events.publish(AbortExpected{C});
  const bool Exits = Where.Kind == Operation::Exit;
  const bool IsHarmless = Exits && !Item.CopiesBack && !Partly;
  report(Exits                             ? FindingKind::ReleaseUnmapped
         : Where.Kind == Operation::Update ? FindingKind::UpdateUnmapped
                                           : FindingKind::MapExtendsMapping,
         Item.MustBePresent ? Severity::Error
         : IsHarmless       ? Severity::Note
                            : Severity::Warning,
         SectionNotMapped{about(Item), Partly});
}

void ItemChecker::checkNewMapping(const MapItem &Item) {
  // A directive can also collide with itself.
  for (const MapItem &Earlier : Items.first(&Item - Items.data())) {
    if (Earlier.Section.contains(Item.Section) ||
        (Item.MayOverlap && Earlier.Section.overlaps(Item.Section)))
      return;
    if (Earlier.Section.overlaps(Item.Section) && !Earlier.MayOverlap)
      return checkCollision(Item, {.Host = Earlier.Section.Begin,
                                   .HostBase = Earlier.Base,
                                   .Size = Earlier.Section.Size,
                                   .Name = Earlier.Name,
                                   .CreatedAt = &Where});
  }
  if (Item.MustBePresent)
    return reportNotMapped(Item, std::nullopt);
  if (!TheHostHeap.isOn())
    return;
  const auto Object = hostObjectOf(Ctx, Where, Item);
  if (Object && !Object->Range.contains(Item.Section))
    report(FindingKind::MapOverrunsObject, Severity::Error,
           SectionOverrun{about(Item), *Object});
  else if (!Object && TheHostHeap.wasFreed(Item.Base) &&
           !Ctx.Stacks.contains(Item.Base))
    report(FindingKind::HostFreedWhileMapped, Severity::Warning,
           FreedDataMapped{about(Item)});
}

void ItemChecker::check(const MapItem &Item, bool IsAbsent) {
  bool IsPresent = false;
  // The mapping is copied only when it is part of a problem.
  std::optional<Allocation> Other;
  if (!IsAbsent) {
    const auto Tables = Ctx.Tables.lock();
    const auto [Entry, Contained] =
        Tables->table(C.L.DeviceNumber).lookup(Item.Section);
    // Another thread is about to delete an entry that has no references.
    if (Entry && Entry->isReferenced()) {
      IsPresent = Contained || Item.MayOverlap;
      if (!IsPresent || Entry->isDangling())
        Other = *Entry;
    }
  }
  if (IsPresent && Other)
    checkDangling(Item, *Other);
  const bool Maps =
      Where.Kind == Operation::Enter || Where.Kind == Operation::Launch;
  if (IsPresent || (Item.Section.Size == 0 && !Item.MustBePresent) ||
      (Maps && Item.IsPart))
    return;
  if (Maps && !Other)
    checkNewMapping(Item);
  else if (Maps && !Item.MustBePresent)
    checkCollision(Item, *Other);
  else if (Maps || !Item.IsCompilerAdded)
    reportNotMapped(Item, Other);
  else if (Item.MustBePresent)
    Events.publish(AbortExpected{C});
}

/// The construct whose DirectiveBegin is under way, if its items need no check.
[[gnu::tls_model("initial-exec")]] constinit thread_local const Construct
    *ExplainedConstruct = nullptr;

class ClauseCheck final : public Subscriber {
public:
  using Subscriber::Subscriber;

  void onTaskDataGone(const TaskDataGone &Event) override {
    ExplainedConstruct = &Event.C;
  }

  void onDirectiveBegin(const DirectiveBegin &Event) override {
    Construct &C = Event.C;
    if (std::exchange(ExplainedConstruct, nullptr) == &C ||
        Event.Mapped == Presence::All || C.L.On.SkipsMaps)
      return;
    ItemChecker Checker(Ctx, *Events, C, C.Items);
    for (const MapItem &Item : C.Items)
      Checker.check(Item, Event.Mapped == Presence::None);
  }

  void onMapperItem(const MapperItem &Event) override {
    if (!Event.C.L.On.SkipsMaps)
      ItemChecker(Ctx, *Events, Event.C, {&Event.Item, 1})
          .check(Event.Item, false);
  }
};

} // namespace

std::unique_ptr<Subscriber> makeClauseCheck(CheckContext &Ctx) {
  return makeSubscriber<ClauseCheck>(Ctx);
}

} // namespace ompxray
