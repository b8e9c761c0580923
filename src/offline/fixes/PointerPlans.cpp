// Plans the clause that gives a kernel a pointer which it can use.
#include "offline/fixes/Lengths.h"
#include "offline/fixes/Plans.h"
#include "offline/fixes/Scopes.h"
#include "source/Tokens.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

/// The exit directive or data region has not waited for a nowait kernel.
void orderRelease(FixBuilder &Edits, const SourceDirective &Kernel,
                  const SourceDirective &Release) {
  if (Release->isDataRegion() && Release.Region->Where.contains(Kernel.At.At)) {
    if (const std::size_t End = Release.Region->EndOfBlock)
      Edits.insertDirective(Release.At, {End}, "taskwait");
    return;
  }
  if (!Release->has("exit") || Release.At.At < Kernel.At.At)
    return;
  const Clause *Depend = Kernel->find("depend");
  if (!Depend || Depend->Modifiers.size() != 1 || Depend->Items.empty())
    return Edits.insertDirective(Release.At, {Release.At.At}, "taskwait");
  const auto Item = spellAt(Depend->Items[0].Text, Kernel.At, Release.At);
  Edits.noteObstacle(Obstacle::NoPlace, !Item);
  Edits.addClause(
      Release,
      fmt::format("depend({}: {})",
                  lowercase(Depend->Modifiers[0].Text) == "in" ? "out" : "in",
                  Item.value_or(Depend->Items[0].Text)));
}

/// The clause names of the updates of Name inside a data region.
std::vector<std::string> updatesWithin(const SourceDirective &Region,
                                       const std::string &Name) {
  std::vector<std::string> Directions;
  for (const SourceDirective &Update : Region.At.directives())
    if (Update->has("update") && Region.Region->Where.contains(Update.At.At))
      for (const ClauseItem &Item : Update->itemsOn(Name))
        Directions.push_back(Item.In.Name);
  return Directions;
}

class PointerPlan {
public:
  PointerPlan(FixBuilder &Edits, const remedy::MapPointer &Facts,
              const SourceDirective &Kernel)
      : Edits(Edits), Facts(Facts), Kernel(Kernel), Name(Facts.Name),
        Use(Kernel.arrayUse(Name)) {
    findLength();
  }

  void mapData();

private:
  void findLength();
  bool isConstant() const { return Use ? Use->IsConstant : Facts.IsConstant; }
  std::string mapType() const;
  bool mapOnRegionThatUpdates();
  bool isParentMapped() const;

  FixBuilder &Edits;
  const remedy::MapPointer &Facts;
  const SourceDirective &Kernel;
  const std::string &Name;
  /// Null if only a callee of the kernel names the pointer.
  const FunctionOutline::ArrayUse *Use;
  /// An expression for the number of elements from the pointer on, or empty.
  std::string Length;
  /// The loop of the kernel runs over all of them.
  bool IsLoopBound = false;
};

void PointerPlan::findLength() {
  const std::uint64_t ElementSize = Use ? Use->ElementSize : Facts.ElementSize;
  std::uint64_t Bytes = Facts.Bytes;
  if (const auto Made = traceAllocation(Kernel.At, Name, Facts.Array);
      Made && (!ElementSize || ElementSize == Made->ElementSize)) {
    Length = Made->Counts.empty() ? "" : Made->Counts[0];
    Bytes = Bytes ? Bytes : Made->Bytes;
  }
  if (const auto Bound =
          ElementSize && Bytes % ElementSize == 0
              ? loopBoundOf(Kernel, Facts.By, Name, Bytes / ElementSize)
              : std::nullopt) {
    if (Length.empty() || parseInteger(Length))
      Length = *Bound;
    IsLoopBound = normalized(Length) == normalized(*Bound);
  }
}

/// An assignment that this run did not reach counts too, and a copy back alone
/// needs all elements to be written.
std::string PointerPlan::mapType() const {
  if (isConstant() && !Facts.Writes)
    return "to";
  if (Use && Facts.Reads && !Facts.Writes && !Use->IsAssigned)
    return "to";
  return Use && Facts.Writes && !Facts.Reads && Use->IsFilled && IsLoopBound
             ? "from"
             : "tofrom";
}

/// Updates inside a data region show that the data was meant to be mapped
/// there.
bool PointerPlan::mapOnRegionThatUpdates() {
  std::string Here = Name;
  SourcePoint Inner = Kernel.At;
  for (const SourcePoint &Frame : Edits.outlinedStack()) {
    if (Frame.Function != Inner.Function) {
      const auto Position = parameterAt(Inner, Here);
      for (const auto &[Caller, Call] : Inner.calls())
        if (Position && Caller.line() == Frame.line())
          Here = normalized(Call->Arguments[*Position]);
      Inner = Frame;
    }
    for (const SourceDirective &Data : Inner.directives()) {
      if (!Data->isDataRegion() || !Data.Region->Where.contains(Inner.At))
        continue;
      const std::vector<std::string> Updates = updatesWithin(Data, Here);
      if (Updates.empty())
        continue;
      const auto Made = traceAllocation(Data.At, Here, Facts.Array);
      if (!Made || Made->Counts.empty()) {
        Edits.noteObstacle(Obstacle::OtherDirective);
        return false;
      }
      const bool IsOnlySent =
          std::ranges::count(Updates, "from") || isConstant();
      Edits.addClause(Data, fmt::format("map({}: {}[0:{}])",
                                        IsOnlySent ? "to" : "tofrom", Here,
                                        Made->Counts[0]));
      return true;
    }
  }
  return false;
}

/// A clause for a member takes the place of its struct's implicit one.
bool PointerPlan::isParentMapped() const {
  const std::string Path = normalized(Name);
  return tokensOf(Path).size() <= 3 &&
         (!Facts.HolderIsMappedHere || rootOf(Path) == Path ||
          !Kernel->itemsOn(rootOf(Path)).empty());
}

void PointerPlan::mapData() {
  Edits.noteObstacle(Obstacle::HasPointers,
                     Use ? Use->HasPointers : Facts.HasPointers);
  if (!Facts.IsMember && Facts.IsKernel && mapOnRegionThatUpdates())
    return;
  if (Length.empty())
    return Edits.noteObstacle(Obstacle::NoLength);
  const std::string Section = fmt::format("{}[0:{}]", Name, Length);
  for (const Clause &Other : Kernel->Clauses)
    for (const WrittenItem &Item : Other.Items)
      Edits.noteObstacle(Obstacle::OtherClause,
                         Item.Text == Name && Other.Name != "use_device_ptr" &&
                             Other.Name != "shared" && Other.Name != "depend");
  if (const auto Empty = Kernel->itemOn(Name))
    return Edits.change(Kernel, *Empty, mapType(), Section);
  Edits.noteObstacle(Obstacle::OtherClause,
                     Facts.IsMember && !isParentMapped());
  Edits.addClause(Kernel, fmt::format("map({}: {})", mapType(), Section));
}

} // namespace

void plan(FixBuilder &Edits, const remedy::MapPointer &Facts) {
  const auto Kernel = normalized(Facts.Name).empty()
                          ? std::nullopt
                          : Edits.directiveAt(Facts.By.At);
  if (!Kernel)
    return;
  if (const auto Release = (*Kernel)->has("nowait")
                               ? Edits.directiveAt(Facts.ReleasedAt)
                               : std::nullopt;
      Release && Release->At.Function == Kernel->At.Function)
    orderRelease(Edits, *Kernel, *Release);
  if (!Edits.Result.Steps.empty())
    return;
  Edits.noteObstacle(Obstacle::MappedElsewhere, Facts.IsMappedElsewhere);
  PointerPlan(Edits, Facts, *Kernel).mapData();
}

// The struct is present, so its map type changes nothing else.
void plan(FixBuilder &Edits, const remedy::KeepAttached &Facts) {
  const auto Kernel = Edits.directiveAt(Facts.At);
  if (!Kernel)
    return;
  Edits.Result.LeadIn = remedy::KeepAttached::Cause;
  if (const auto Item = (*Kernel)->itemOn(partsOfItem(Facts.Item).Base)) {
    Edits.noteObstacle(Obstacle::OtherClause, Item->In.Modifiers.size() > 1);
    Edits.retype(*Kernel, *Item, "alloc");
  } else {
    Edits.addClause(*Kernel, fmt::format("map(alloc: {})", Facts.Item));
  }
}

void plan(FixBuilder &Edits, const remedy::DeclareDevicePointer &Facts) {
  if (const auto Kernel = Edits.directiveAt(Facts.At);
      Kernel && (*Kernel)->itemsOn(Facts.Item).empty())
    Edits.addClause(*Kernel, fmt::format("is_device_ptr({})", Facts.Item));
}

void plan(FixBuilder &Edits, const remedy::LaunchOnDataDevice &Facts) {
  const auto Kernel = Edits.directiveAt(Facts.At),
             Maps = Kernel ? Edits.directiveAt(Facts.MappedAt) : std::nullopt;
  const Clause *Device = Maps ? (*Maps)->find("device") : nullptr;
  if (!Device || Device->Items.size() != 1 || (*Kernel)->has("device"))
    return;
  if (const auto Number = spellAt(Device->Items[0].Text, Maps->At, Kernel->At))
    Edits.addClause(*Kernel, fmt::format("device({})", *Number));
}

} // namespace ompxray
