// Plans the edits that bring a kernel's results to the host.
#include "offline/fixes/OldValues.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"

#include <algorithm>
#include <fmt/format.h>

namespace ompxray {
namespace {

/// Makes an exit directive copy its item back. `from` would copy only if this
/// is the last reference, and `delete` need not be.
void copyBackAtExit(FixBuilder &Edits, const SourceDirective &Exit,
                    ClauseItem Item) {
  if (Exit->mapTypeOf(Item.In) != "delete")
    return Edits.retype(Exit, Item, "from");
  for (const Clause &Other : Exit->Clauses)
    Edits.noteObstacle(Obstacle::OtherClause, Other.Name != "map");
  Edits.insertDirective(Exit.At, {Exit.At.At},
                        fmt::format("target update from({})", Item.Item.Text));
}

/// A new copy back also brings what no kernel has set, which does no harm if
/// the host has no values there either.
void keepHostValues(FixBuilder &Edits, const remedy::FetchResult &Facts) {
  const remedy::Copies &State = Facts.State;
  if (State.HasUnsetBytes)
    copyInWhenMapped(Edits, Facts.Data,
                     State.HostWrote || State.HostHasEscaped
                         ? IfHostIsUnset::Review
                         : IfHostIsUnset::Leave);
}

void copyBackWhenUnmapped(FixBuilder &Edits, const remedy::FetchResult &Facts) {
  const auto Unmaps = Edits.directiveAt(Facts.ReleasedAt);
  const auto Item = Unmaps ? Edits.itemOf(*Unmaps, Facts.Data) : std::nullopt;
  if (!Item)
    return;
  const std::string Type = (*Unmaps)->mapTypeOf(Item->In);
  if (Type.ends_with("from"))
    return;
  Edits.noteObstacle(Obstacle::BothHaveChanges, Facts.State.HostIsNewer);
  if (!(*Unmaps)->has("exit"))
    return Edits.retype(*Unmaps, *Item,
                        Type == "to" || Facts.State.HasUnsetBytes ? "tofrom"
                                                                  : "from");
  copyBackAtExit(Edits, *Unmaps, *Item);
  keepHostValues(Edits, Facts);
}

void fetchBeforeRead(FixBuilder &Edits, const remedy::FetchResult &Facts) {
  for (const SourcePoint &Frame : Edits.outlinedStack()) {
    if (!isHostOnly(Edits, Frame, Facts.At))
      continue;
    const FunctionOutline::Anchor Before = Frame.hostCode()->First;
    const auto Update = directiveFor(Edits, Facts.Data, Frame.at(Before.At),
                                     "target update from(");
    if (!Update)
      continue;
    Edits.noteObstacle(Obstacle::BothHaveChanges, Facts.State.HostIsNewer);
    noteDeferredWork(Edits, Frame);
    Edits.insertDirective(Frame, Before, *Update);
    return keepHostValues(Edits, Facts);
  }
  Edits.noteObstacle(Obstacle::NoPlace);
}

/// Lets an update that stopped short of the read copy the whole mapping. False,
/// with nothing planned, if it seems meant for a part: its first index varies,
/// or it is in a loop that the read is not in.
bool lengthenUpdate(FixBuilder &Edits, const remedy::FetchResult &Facts) {
  // A builder of its own, so that what it cannot find is no obstacle.
  FixBuilder Probe = Edits;
  const auto Update = Probe.directiveAt(Facts.ShortUpdate),
             Maps =
                 Update ? Probe.directiveAt(Facts.Data.MappedAt) : std::nullopt;
  if (!Maps)
    return false;
  const auto Whole = Probe.itemOf(*Maps, Facts.Data),
             Part = Probe.itemOf(*Update, Facts.Data);
  const auto Text =
      Whole && Part ? sectionAt(*Maps, *Whole, Update->At) : std::nullopt;
  const std::vector<SourcePoint> Frames = Probe.outlinedStack();
  const auto LeavesReadOut = [&](const Span &Loop) {
    return Loop.contains(Update->At.At) &&
           std::ranges::none_of(Frames, [&](const SourcePoint &Frame) {
             return Frame.Function == Update->At.Function &&
                    Loop.contains(Frame.At);
           });
  };
  if (!Part || !Text ||
      !pathsIn(Part->Item.parts().Lower.value_or("")).empty() ||
      std::ranges::any_of(Update->At.Function->Loops, LeavesReadOut))
    return false;
  Edits.noteObstacle(Obstacle::BothHaveChanges, Facts.State.HostIsNewer);
  Edits.change(*Update, *Part, (*Update)->mapTypeOf(Part->In), *Text);
  keepHostValues(Edits, Facts);
  return true;
}

} // namespace

void plan(FixBuilder &Edits, const remedy::FetchResult &Facts) {
  if (Facts.HostReads) {
    if (lengthenUpdate(Edits, Facts))
      return;
    Edits.noteObstacle(Obstacle::MayMeanOldValues,
                       mayMeanOldValues(Edits, Facts));
  }
  if (Facts.IsReleased)
    copyBackWhenUnmapped(Edits, Facts);
  else
    fetchBeforeRead(Edits, Facts);
}

void plan(FixBuilder &Edits, const remedy::DropCopyBack &Facts) {
  const auto Copies = Edits.directiveAt(Facts.At);
  if (const auto Item =
          Copies ? Edits.itemOf(*Copies, Facts.Data) : std::nullopt;
      Item && (Facts.KeepsCopyIn || Item->In.Name == "map"))
    Edits.retype(*Copies, *Item,
                 (*Copies)->has("exit") ? "release"
                 : Facts.KeepsCopyIn    ? "to"
                                        : "alloc");
}

void plan(FixBuilder &Edits, const remedy::ReverseUpdate &Facts) {
  const auto Update = Edits.directiveAt(Facts.At);
  if (const auto Item =
          Update ? Edits.itemOf(*Update, Facts.Data) : std::nullopt;
      Item && Item->In.Name == "to") {
    Edits.noteObstacle(Obstacle::BothHaveChanges, Facts.State.HostWrote);
    Edits.retype(*Update, *Item, "from");
  }
}

// Only for an update that directly follows the release, and has no other work.
void plan(FixBuilder &Edits, const remedy::UpdateBeforeRelease &Facts) {
  const auto Update = Edits.directiveAt(Facts.At),
             Exit = Edits.directiveAt(Facts.ReleasedAt);
  if (!Update || !Exit || !(*Exit)->has("exit") ||
      (*Update)->Clauses.size() != 1 ||
      (*Update)->Clauses[0].Items.size() != 1 ||
      Update->At.File != Exit->At.File ||
      Exit->Region->NextStatement != Update->At.At)
    return;
  if (const auto Item = Edits.itemOf(*Exit, Facts.Data)) {
    copyBackAtExit(Edits, *Exit, *Item);
    Edits.removeDirective(*Update);
  }
}

void plan(FixBuilder &Edits, const remedy::WaitForTask &Facts) {
  for (const SourcePoint &Frame : Edits.outlinedStack())
    if (isHostOnly(Edits, Frame, Facts.At)) {
      // Other tasks may be waiting for this thread.
      Edits.noteObstacle(Obstacle::HasDeferredWork, Frame.Function->HasTasks);
      FunctionOutline::Anchor Before = Frame.hostCode()->First;
      for (const Span &Statement : Frame.hostCode()->Statements)
        if (Statement.contains(Frame.At))
          Before = {Statement.Begin};
      return Edits.insertDirective(Frame, Before, "taskwait");
    }
  Edits.noteObstacle(Obstacle::NoPlace);
}

void plan(FixBuilder &Edits, const remedy::ReturnScalar &Facts) {
  const auto Found = Edits.directiveAt(Facts.At);
  if (!Found)
    return;
  const SourceDirective &Kernel = *Found;
  const std::string Name = normalized(Facts.Item, Kernel->IsFortran);
  const auto &Scalars = Kernel.Region->Scalars;
  const auto Use =
      std::ranges::find(Scalars, Name, &FunctionOutline::ScalarUse::Name);
  if (Use == Scalars.end())
    return;
  const bool IsParallel = Kernel->has("teams") || Kernel->has("parallel") ||
                          Kernel->has("simd") || Kernel->has("loop");
  if (Use->IsSharedInside || (IsParallel && Use->Operator.empty()))
    return Edits.noteObstacle(Obstacle::MayRace);
  for (const Clause &Other : Kernel->Clauses)
    for (const WrittenItem &Item : Other.Items)
      if (Other.Name == "shared" &&
          normalized(Item.Text, Kernel->IsFortran) == Name)
        Edits.removeItem(Kernel, {Other, Item});
  Edits.addClause(
      Kernel, IsParallel ? fmt::format("reduction({}: {})", Use->Operator, Name)
                         : fmt::format("map(tofrom: {})", Name));
}

} // namespace ompxray
