#include "offline/port/Mapping.h"

#include "source/Suffixes.h"

#include <fmt/format.h>

#include <algorithm>

namespace ompxray::port {
namespace {

using RefusalKind = Refusal::Kind;

bool isUsedIn(const Lifetime &During, Accesses All) {
  return std::ranges::any_of(
      All, [&During](const Access *Use) { return During.holds(Use->At); });
}

/// Whether a kernel would fail anyway if its pointer were null.
bool isSurelyUsed(const Array &Data, const Lifetime &During) {
  return std::ranges::any_of(Data.OnDevice, [&During](const Access *Use) {
    const Step *Outer = Use->By;
    while (During.holds(Outer->Parent->Begin) &&
           Outer->Parent->Of->What != Statement::Kind::Branch)
      Outer = Outer->Parent;
    return During.holds(Use->At) && !During.holds(Outer->Parent->Begin);
  });
}

/// The items that map Data, and attach each pointer by which kernels reach it.
std::vector<Item> itemsToEnter(const Names &Known, const Array &Data,
                               const Lifetime &During) {
  std::set<const flow::Cell *> Holders;
  for (const Access *Use : Data.Attachments)
    if (During.holds(Use->At))
      Holders.insert(Use->To);
  if (Holders.empty()) {
    const Value *Origin = nullptr;
    std::set<const Value *> Origins;
    for (const Access *Use : Data.OnDevice)
      if (During.holds(Use->At))
        Origins.insert(Origin = Use->Through->Origin);
    // A kernel maps what it is given, also if that is one of several arrays.
    if (!During.isClause())
      return itemsCovering(Known, *Data.Of, Origin, false);
    std::vector<Item> All;
    for (const Item &Next : Known.itemsFor(*Data.Of))
      if (Next.Pointer && Next.Objects.size() > 1 &&
          Origins.erase(Next.Pointer->Origin))
        All.push_back(Next);
    return Origins.empty() ? All
                           : itemsCovering(Known, *Data.Of, Origin, false);
  }
  std::vector<Item> Items = Known.itemsFor(*Data.Of);
  std::erase_if(Items, [&Holders](const Item &Next) {
    return !Holders.erase(Next.Holder);
  });
  return Holders.empty() ? Items : std::vector<Item>();
}

/// Fortran maps a descriptor with its array, and may bring the old one back. So
/// none may change during a lifetime; this finds one that does.
const Access *firstSwapIn(const flow::Flow &Run, const Lifetime &During) {
  std::set<const flow::Cell *> Descriptors;
  for (const Transfer &Edge : During.Transfers)
    if (isFortranFile(Edge.Where.Beside->In->Function->Path))
      Descriptors.insert(Edge.Named.Holder);
  for (const Access &Use :
       Descriptors.empty() ? std::span<const Access>() : Run.Accesses)
    if (Use.What == Access::Kind::Write && During.holds(Use.At) &&
        Descriptors.contains(Use.To))
      return &Use;
  return nullptr;
}

bool addEdge(Ground &On, Lifetime &Made, Transfer::Kind What, Spot Where) {
  const Names &Known = On.Scopes.at(Where);
  for (const Arrays *Some : {&Made.Own, &Made.Borrowed})
    for (const Array *Data : *Some) {
      std::vector<Item> Items = itemsToEnter(Known, *Data, Made);
      const bool Leaves = What == Transfer::Kind::Exit;
      const bool IsDead =
          Leaves && !Made.Last &&
          (Data->OnHost.empty() || Data->OnHost.back()->At < Where.point());
      if (Items.empty() && IsDead)
        for (Item &Next : Known.emptyItemsFor(*Data->Of))
          if (Next.Objects.size() == 1 && Items.empty())
            Items.push_back(std::move(Next));
      if (Items.empty())
        return false;
      for (Item &Next : Items) {
        if (!Next.IsWhole && !IsDead && !Made.isClause())
          return false;
        // A null pointer can be mapped only with no elements. clang 19 crashes
        // on a conditional operator in the length.
        if (Next.Pointer && Next.Pointer->MayBeNull && Next.IsWhole &&
            Next.Text.ends_with(']') && !isSurelyUsed(*Data, Made))
          Next.Text = fmt::format(
              "{0}[0:({0} != 0) * ({1})]", Next.Base,
              Next.Text.substr(Next.Base.size() + 3,
                               Next.Text.size() - Next.Base.size() - 4));
        Transfer Edge{What, Where, std::move(Next)};
        if (!std::ranges::count(Made.Transfers, Edge.written(),
                                &Transfer::written))
          Made.Transfers.push_back(std::move(Edge));
      }
    }
  // Swapped pointers cover their arrays already.
  const std::vector<Transfer> All = Made.Transfers;
  std::erase_if(Made.Transfers, [&](const Transfer &Edge) {
    return Edge.Named.Objects.size() == 1 && !Made.isClause() &&
           std::ranges::any_of(All, [&Edge](const Transfer &Other) {
             return Other.Where.point() == Edge.Where.point() &&
                    Other.Named.Objects.size() > 1 &&
                    Other.Named.leadsTo(*Edge.Named.Objects[0]);
           });
  });
  return true;
}

const Access *firstBreakIn(const Lifetime &Made, const Arrays &All) {
  const Access *First = nullptr;
  for (const Array *Data : All)
    for (const Access *Use : Data->Breaks)
      if (Made.holds(Use->At) && (!First || Use < First))
        First = Use;
  return First;
}

Mapped withUpdates(Ground &On, Lifetime Made) {
  if (const Access *Swap = firstSwapIn(On.Run, Made))
    return Refusal{RefusalKind::Changes, Swap->By};
  for (const Array *Data : Made.Own)
    if (const Step *Failed = addUpdates(On, *Data, Made))
      return Refusal{RefusalKind::NoUpdate, Failed};
  return Made;
}

/// The points that follow Start, up to those of Stops.
std::vector<bool> regionFrom(const Ground &On, Point Start,
                             const std::set<Point> &Stops) {
  std::vector<bool> Region(On.Run.Points.size());
  for (std::vector<Point> Pending{Start}; !Pending.empty();) {
    const Point At = Pending.back();
    Pending.pop_back();
    if (Region[At])
      continue;
    Region[At] = true;
    if (!Stops.contains(At) && !On.isFinal(At))
      std::ranges::copy(On.Run.Points[At].After, std::back_inserter(Pending));
  }
  return Region;
}

/// Ends Made before a step that frees one of its arrays.
std::optional<Point> addExitBefore(Ground &On, Lifetime &Made,
                                   const Step &Freeing) {
  for (const Step *Outer = &Freeing; Outer->Of && Made.holds(Outer->Begin);
       Outer = Outer->Parent) {
    if (std::ranges::any_of(Made.Own, [Outer](const Array *Data) {
          return !within(Data->OnDevice, *Outer).empty();
        }))
      break;
    Lifetime Ended = Made;
    if (On.admits({Outer, false}, Transfer::Kind::Exit) &&
        addEdge(On, Ended, Transfer::Kind::Exit, {Outer, false})) {
      Made = std::move(Ended);
      return Outer->Begin;
    }
  }
  return std::nullopt;
}

} // namespace

Mapped mapAround(Ground &On, const Arrays &Wanted, const Step &First,
                 const Step &Last, std::span<const Lifetime> Outer) {
  Lifetime Made{.First = &First, .Last = &Last};
  const Spot Entry{&First, false}, Exit{&Last, true};
  if (Made.isClause()
          ? !On.Places.takesClauses(First) ||
                On.Banned.contains({Entry.written(), Transfer::Kind::Enter})
          : !On.admits(Entry, Transfer::Kind::Enter) ||
                !On.admits(Exit, Transfer::Kind::Exit))
    return Refusal{RefusalKind::NoRoom, &First};
  Made.Region.resize(On.Run.Points.size());
  for (Point At = First.Begin; At <= Last.End; ++At)
    Made.Region[At] = true;
  for (const Array *Data : Wanted) {
    const auto Holds = [&](const Lifetime &Other) {
      return Other.holds(First.Begin) && Other.holds(Last.End) &&
             std::ranges::count(Other.Own, Data);
    };
    if (Data->IsPermanent || !isUsedIn(Made, Data->OnDevice))
      continue;
    if (std::ranges::any_of(Outer, Holds)) {
      if (isUsedIn(Made, Data->Attachments))
        Made.Borrowed.push_back(Data);
    } else if (std::ranges::any_of(Outer, [&](const Lifetime &Other) {
                 return std::ranges::count(Other.Own, Data) &&
                        Made.holds(Other.First->Begin);
               })) {
      return Refusal{RefusalKind::NoName, &First};
    } else {
      Made.Own.push_back(Data);
    }
  }
  Arrays Watched = Made.Own;
  std::ranges::copy_if(Wanted, std::back_inserter(Watched),
                       &Array::IsPermanent);
  if (const Access *Break = firstBreakIn(Made, Watched))
    return Refusal{RefusalKind::Changes, Break->By};
  if (!On.isClosed(First.Begin, Last.End))
    return Refusal{RefusalKind::Jumps, &First};
  if (!addEdge(On, Made, Transfer::Kind::Enter, Entry))
    return Refusal{RefusalKind::NoName, &First};
  if (!Made.isClause() && !addEdge(On, Made, Transfer::Kind::Exit, Exit))
    return Refusal{RefusalKind::NoName, &Last};
  if (Made.isClause())
    for (Transfer Edge : std::vector(Made.Transfers)) {
      Edge.What = Transfer::Kind::Exit;
      Edge.Where = Exit;
      Made.Transfers.push_back(std::move(Edge));
    }
  return withUpdates(On, std::move(Made));
}

Mapped mapAfter(Ground &On, const Arrays &Wanted, const Step &Allocating) {
  constexpr std::size_t MaxExits = 8;
  const Spot Entry{&Allocating, true};
  if (!On.admits(Entry, Transfer::Kind::Enter))
    return Refusal{RefusalKind::NoRoom, &Allocating};
  Lifetime Made{.First = &Allocating,
                .Region = regionFrom(On, Entry.point(), {})};
  std::ranges::copy_if(Wanted, std::back_inserter(Made.Own),
                       std::not_fn(&Array::IsPermanent));
  if (!addEdge(On, Made, Transfer::Kind::Enter, Entry))
    return Refusal{RefusalKind::NoName, &Allocating};
  for (std::set<Point> Exits;;) {
    const Access *Break = nullptr;
    for (const Array *Data : Wanted)
      for (const Access *Use : Data->Breaks)
        if (Made.holds(Use->At) && Use->What == Access::Kind::Free &&
            (!Break || Use < Break))
          Break = Use;
    if (!Break)
      break;
    const auto Exit = addExitBefore(On, Made, *Break->By);
    if (!Exit || !Exits.insert(*Exit).second || Exits.size() > MaxExits)
      return Refusal{RefusalKind::NoName, Break->By};
    Made.Region = regionFrom(On, Entry.point(), Exits);
  }
  if (const Access *Break = firstBreakIn(Made, Wanted))
    return Refusal{RefusalKind::Changes, Break->By};
  if (Made.holds(Allocating.Begin))
    return Refusal{RefusalKind::Jumps, &Allocating};
  for (const Array *Data : Made.Own) {
    // No kernel may find it allocated and not yet mapped.
    std::vector<bool> Early(Made.Region.size());
    for (const Access *Use : Data->Breaks)
      if (Use->What == Access::Kind::Allocate &&
          Data->Of->What == flow::Object::Kind::Allocated)
        Early = regionFrom(On, Use->At, {Entry.point()});
    for (const Access *Use : Data->OnDevice)
      if (!Made.holds(Use->At) || (Early[Use->At] && Made.Own.size() == 1))
        return Refusal{RefusalKind::Jumps, Use->By->Kernel};
    // Nothing would release a local of a function that returns.
    if (Data->Of->What == flow::Object::Kind::Automatic &&
        !Data->Breaks.empty() && Data->Breaks[0]->By->Of &&
        !Data->Breaks[0]->By->In->Function->IsMain &&
        Made.holds(On.Run.Whole.End))
      return Refusal{RefusalKind::Changes, Data->Breaks[0]->By};
  }
  return withUpdates(On, std::move(Made));
}

Mapped mapAlways(Ground &On, const Array &Data) {
  return withUpdates(
      On, {.Own = {&Data}, .Region = std::vector(On.Run.Points.size(), true)});
}

} // namespace ompxray::port
