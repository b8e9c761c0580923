#include "checks/Directives.h"

#include "checks/Lifetime.h"
#include "checks/Overruns.h"
#include "checks/Presence.h"
#include "model/HostHeap.h"
#include "support/Hash.h"

namespace ompxray {
namespace {

/// What the table says about one clause.
struct Standing {
  bool Present = false;
  /// Copied only when it is part of a problem.
  std::optional<Allocation> Entry;
};

Standing standingOf(CheckContext &Ctx, int DeviceNumber, const MapItem &Item) {
  const auto Tables = Ctx.Tables.lock();
  const auto [Entry, Contained] =
      Tables->table(DeviceNumber).lookup(Item.Section);
  // Another thread is about to delete an entry that has no references.
  if (!Entry || !Entry->isReferenced())
    return {};
  Standing Result{Contained || Item.MayOverlap};
  if (!Result.Present || Entry->HostDied)
    Result.Entry = *Entry;
  return Result;
}

class Judge {
public:
  Judge(CheckContext &Ctx, const DirectiveItems &Directive)
      : Ctx(Ctx), Directive(Directive) {}

  void judge(const MapItem &Item, const Standing &InTable);

  DirectiveVerdict Verdict;

private:
  /// Explain is called with the evidence, the directive, Item and Facts.
  template <class Explainer, class... Rest>
  void add(Explainer Explain, const MapItem &Item, Rest... Facts) {
    Verdict.Findings.push_back(
        {hashOf(Directive.Where, Item.Ordinal, Item.Name, Explain),
         [=, &Ctx = Ctx, &Directive = Directive, &Item] {
           return Explain(Ctx, Directive, Item, Facts...);
         },
         {AddressRange{Item.Section.Begin,
                       std::max<std::uint64_t>(Item.Section.Size, 1)}}});
  }
  void judgeOrphan(const MapItem &Item, const Allocation &Dangling);
  void judgeNewMapping(const MapItem &Item);
  void judgeCollision(const MapItem &Item, const Allocation &Other);
  std::optional<HostObject> overrunObjectOf(const Site &Where,
                                            const MapItem &Item);

  CheckContext &Ctx;
  const DirectiveItems &Directive;
  bool Maps = Directive.Where->Kind == Operation::Enter ||
              Directive.Where->Kind == Operation::Launch;
};

void Judge::judgeOrphan(const MapItem &Item, const Allocation &Dangling) {
  if (Item.IsPart || !Dangling.isProgramsOwn())
    return;
  // Freeing the host copy and going on with the device's is only the earlier
  // warning. It gets worse when another object moves in.
  const Address Begin = Item.Section.Begin;
  const bool Reused =
      Ctx.Stacks.contains(Begin) || TheHostHeap.containing(Begin);
  const bool Exits = Directive.Where->Kind == Operation::Exit;
  if (Exits
          ? !Item.CopiesBack || Dangling.DynamicRefs != 1 || !Item.Section.Size
          : !Reused)
    return;
  add(explainInheritance, Item, Dangling);
  // Report once for each variable that reuses the address and each severity,
  // not for each directive. flang 22 gives implicit maps no name, so those take
  // the old mapping's.
  const Variable *NewObject = Item.Name ? Item.Name : Dangling.Name;
  Verdict.Findings.back().Fingerprint =
      hashOf(Dangling.CreatedAt, Exits, Item.Section.Size != 0,
             NewObject ? NewObject->Declared.Line : 0);
}

std::optional<HostObject> Judge::overrunObjectOf(const Site &Where,
                                                 const MapItem &Item) {
  const auto Object =
      TheHostHeap.isOn() ? hostObjectOf(Ctx, Where, Item) : std::nullopt;
  return Object && !Object->Range.contains(Item.Section) ? Object
                                                         : std::nullopt;
}

/// Two sections that overlap are often two objects, one of which is overrun.
void Judge::judgeCollision(const MapItem &Item, const Allocation &Other) {
  Verdict.Aborts = true;
  if (const auto Object = overrunObjectOf(*Directive.Where, Item))
    return add(explainOverrun, Item, *Object, std::optional(Other));
  // If Other is the one, that was reported when it was mapped.
  if (Other.HostDied || !Other.CreatedAt || Other.From == Origin::Association ||
      !overrunObjectOf(*Other.CreatedAt, {.Section = Other.hostRange(),
                                          .Base = Other.HostBase,
                                          .Name = Other.Name,
                                          .Ordinal = -1}))
    add(explainExtension, Item, Other);
}

void Judge::judgeNewMapping(const MapItem &Item) {
  // A directive can also collide with itself. Long lists are not compared.
  constexpr std::ptrdiff_t MaxCompared = 64;
  const std::ptrdiff_t Position = &Item - Directive.All.data();
  for (const MapItem &Earlier :
       Directive.All.first(std::min(Position, MaxCompared))) {
    if (Earlier.Section.contains(Item.Section) ||
        (Item.MayOverlap && Earlier.Section.overlaps(Item.Section)))
      return;
    if (Earlier.Section.overlaps(Item.Section) && !Earlier.MayOverlap)
      return judgeCollision(Item, {.Host = Earlier.Section.Begin,
                                   .HostBase = Earlier.Base,
                                   .Size = Earlier.Section.Size,
                                   .Name = Earlier.Name,
                                   .CreatedAt = Directive.Where});
  }
  Verdict.MapsNewData = true;
  if (Item.MustBePresent) {
    Verdict.Aborts = true;
    return add(explainAbsence, Item, std::optional<Allocation>());
  }
  if (!TheHostHeap.isOn())
    return;
  const auto Object = hostObjectOf(Ctx, *Directive.Where, Item);
  if (Object && !Object->Range.contains(Item.Section))
    add(explainOverrun, Item, *Object, std::optional<Allocation>());
  else if (!Object && TheHostHeap.wasFreed(Item.Base) &&
           !Ctx.Stacks.contains(Item.Base))
    add(explainDeadData, Item, static_cast<const Site *>(nullptr), false);
}

void Judge::judge(const MapItem &Item, const Standing &InTable) {
  const auto &[Present, Entry] = InTable;
  if (Present && Entry)
    judgeOrphan(Item, *Entry);
  if (Present || (Item.Section.Size == 0 && !Item.MustBePresent) ||
      (Maps && Item.IsPart))
    return;
  if (Maps && !Entry)
    return judgeNewMapping(Item);
  Verdict.Aborts |= Maps || Item.MustBePresent;
  if (Maps && !Item.MustBePresent)
    return judgeCollision(Item, *Entry);
  if (!Maps && Item.IsCompilerAdded)
    return;
  add(explainAbsence, Item, Entry);
  // A release that overlaps a mapping is more severe than one that does not.
  Verdict.Findings.back().Fingerprint += Entry.has_value();
}

} // namespace

Survey survey(MappingTable &Table, std::span<const MapItem> All) {
  std::size_t Present = 0, Absent = 0;
  for (const MapItem &Item : All) {
    const auto [Entry, Contained] = Table.lookup(Item.Section);
    Absent += !Entry;
    Present += Contained && Entry->isReferenced() && !Entry->HostDied;
  }
  return Present == All.size()  ? Survey::AllPresent
         : Absent == All.size() ? Survey::AllAbsent
                                : Survey::Mixed;
}

DirectiveVerdict judgeClauses(CheckContext &Ctx,
                              const DirectiveItems &Directive, Survey Seen) {
  static constexpr Standing Absent;
  Judge Bench(Ctx, Directive);
  for (const MapItem &Item : Directive.All)
    if (Seen == Survey::AllAbsent)
      Bench.judge(Item, Absent);
    else if (Seen == Survey::Mixed)
      Bench.judge(Item, standingOf(Ctx, Directive.DeviceNumber, Item));
  return std::move(Bench.Verdict);
}

} // namespace ompxray
