// Plans the edits that bring a value to the side that reads it.
#include "fixes/DroppedCopies.h"
#include "fixes/FixBuilder.h"
#include "fixes/Lengths.h"
#include "fixes/OldValues.h"
#include "fixes/Scopes.h"
#include "fixes/Tokens.h"
#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

using Run = FunctionOutline::Run;

/// The section that Item of Maps has mapped, as it must be written at To.
std::optional<std::string> sectionAt(const SourceDirective &Maps,
                                     ClauseItem Item, const Spot &To) {
  if (Maps.At.Function == To.Function && To.At < Maps.At.At)
    return std::nullopt;
  auto Text = carry(Item.Item.Text, Maps.At, To);
  // The length may be an argument as a whole.
  if (const ListItem Parts = Item.Item.parts(); !Text && Parts.Length) {
    const auto Base = carry(Parts.Base, Maps.At, To),
               Length = carry(*Parts.Length, Maps.At, To);
    if (Base && Length && pathsIn(*Parts.Lower).empty())
      Text = fmt::format("{}[{}:{}]", *Base, *Parts.Lower, *Length);
  }
  return Text;
}

enum class IfHostIsUnset : bool { Doubt, Leave };

/// Makes the directive that created a mapping copy it to the device.
void copyInWhenMapped(FixBuilder &Edits, const Allocation &Mapping,
                      IfHostIsUnset Then = IfHostIsUnset::Doubt) {
  const auto Maps = Edits.directiveAt(Mapping.CreatedAt);
  const auto Item = Maps ? Edits.itemOf(*Maps, Mapping) : std::nullopt;
  if (!Item)
    return;
  const std::string Type = Maps->mapTypeOf(Item->In);
  if (Type != "alloc" && Type != "from")
    return;
  const auto Made = traceAllocation(Edits.Ctx, Maps->At,
                                    Item->Item.parts().Base, Mapping.HostBase);
  const bool IsUnset = Made && !Made->MayBeSet;
  if (IsUnset && Then == IfHostIsUnset::Leave)
    return;
  Edits.doubt(Obstacle::HostMayBeUnset, IsUnset);
  Edits.retype(*Maps, *Item, Type == "from" ? "tofrom" : "to");
}

/// A new copy back also brings what no kernel has set, which does no harm if
/// the host has no values there either.
void keepHostValues(FixBuilder &Edits, const HostRead &Read) {
  const CopyState &State = Read.State;
  if (State.HasUnsetBytes)
    copyInWhenMapped(Edits, Read.Mapping,
                     State.HostWriter || State.HostHasEscaped
                         ? IfHostIsUnset::Doubt
                         : IfHostIsUnset::Leave);
}

void copyBackWhenUnmapped(FixBuilder &Edits, const HostRead &Read) {
  const auto Unmaps = Edits.directiveAt(Read.ReleasedAt.value_or(nullptr));
  const auto Item = Unmaps ? Edits.itemOf(*Unmaps, Read.Mapping) : std::nullopt;
  if (!Item)
    return;
  const std::string Type = Unmaps->mapTypeOf(Item->In);
  if (Type.ends_with("from"))
    return;
  Edits.doubt(Obstacle::BothHaveChanges, Read.State.HostIsNewer);
  if (!Unmaps->has("exit"))
    return Edits.retype(*Unmaps, *Item,
                        Type == "to" || Read.State.HasUnsetBytes ? "tofrom"
                                                                 : "from");
  copyBackAtExit(Edits, *Unmaps, *Item);
  keepHostValues(Edits, Read);
}

void doubtIfDeferred(FixBuilder &Edits, const Spot &Where) {
  for (const FunctionOutline &Function : Where.File->Functions)
    for (const auto &[At, Other] : Where.in(Function, 0).directives())
      Edits.doubt(Obstacle::HasDeferredWork, Other.has("nowait"));
}

/// A call into another unit is host code only if the kernel is in this one.
bool isHostOnly(FixBuilder &Edits, const Spot &Where, const Site *Kernel) {
  const Run *Around = Where.run();
  if (!Around || !Around->CallsUnknownCode)
    return Around != nullptr;
  const auto Launch = Edits.directiveAt(Kernel);
  return Launch &&
         (Where.source().IsFortran ? Launch->At.Function == Where.Function
                                   : Launch->At.File == Where.File);
}

void fetchBeforeRead(FixBuilder &Edits, const HostRead &Read) {
  for (const Spot &Frame : Edits.outlinedStack(Read.Code)) {
    if (!isHostOnly(Edits, Frame, Read.Cause))
      continue;
    const FunctionOutline::Anchor Before = Frame.run()->First;
    const auto Update = directiveFor(Edits, Read.Mapping, Frame.at(Before.At),
                                     "target update from(");
    if (!Update)
      continue;
    Edits.doubt(Obstacle::BothHaveChanges, Read.State.HostIsNewer);
    doubtIfDeferred(Edits, Frame);
    Edits.insertDirective(Frame, Before, *Update);
    return keepHostValues(Edits, Read);
  }
  Edits.doubt(Obstacle::NoPlace);
}

/// Lets an update that stopped short of the read copy the whole mapping. False,
/// with nothing planned, if it seems meant for a part: its first index varies
/// or lies further in, or it is in a loop that the read is not in.
bool lengthenUpdate(FixBuilder &Edits, const HostRead &Read) {
  const PartialUpdate *Short = Read.missedBy();
  if (!Short || Short->Host.Begin != Read.Mapping.Host)
    return false;
  // A builder of its own, so that what it cannot find is no obstacle.
  FixBuilder Probe = Edits;
  const auto Maps = Probe.directiveAt(Read.Mapping.CreatedAt),
             Update = Probe.directiveAt(Short->At);
  if (!Maps || !Update || !Update->At.Function)
    return false;
  const auto Whole = Probe.itemOf(*Maps, Read.Mapping),
             Part = Probe.itemOf(*Update, Read.Mapping);
  const auto Text =
      Whole && Part ? sectionAt(*Maps, *Whole, Update->At) : std::nullopt;
  const std::vector<Spot> Frames = Probe.outlinedStack(Read.Code);
  const auto LeavesReadOut = [&](const Span &Loop) {
    return Loop.contains(Update->At.At) &&
           std::ranges::none_of(Frames, [&](const Spot &Frame) {
             return Frame.Function == Update->At.Function &&
                    Loop.contains(Frame.At);
           });
  };
  if (!Part || !Text ||
      !pathsIn(Part->Item.parts().Lower.value_or("")).empty() ||
      std::ranges::any_of(Update->At.Function->Loops, LeavesReadOut))
    return false;
  Edits.doubt(Obstacle::BothHaveChanges, Read.State.HostIsNewer);
  Edits.change(*Update, *Part, Update->mapTypeOf(Part->In), *Text);
  keepHostValues(Edits, Read);
  return true;
}

/// The host code that wrote, in a function that has an outline: the write
/// itself, or the one call on the kernel's stack that can have led to it.
std::optional<Spot> hostWriteOf(FixBuilder &Edits, Address Writer,
                                const Site *Kernel, const std::string &Name) {
  const std::vector<Place> Calls = Edits.Ctx.Program.callsAt(Writer);
  for (const Place &Call : Calls)
    if (auto At = spotOf(Edits.Ctx.Program, Call, Writer);
        At && !At->directives().empty() && isHostOnly(Edits, *At, Kernel))
      return At;
  if (Calls.empty())
    return std::nullopt;
  const std::string &Function = Calls.back().Function;
  for (const Spot &Frame : Edits.outlinedStack(Kernel->ReturnAddress)) {
    std::vector<Spot> All, WithName;
    for (const FunctionOutline::Call &Call : Frame.Function->Calls)
      if (std::ranges::count(tokensOf(Function), Call.Callee) &&
          isHostOnly(Edits, Frame.at(Call.At), Kernel)) {
        All.push_back(Frame.at(Call.At));
        if (std::ranges::count(Call.Arguments, Name))
          WithName.push_back(All.back());
      }
    // Calls before the mapping are not the ones that it has missed.
    for (std::vector<Spot> *Found : {&WithName, &All}) {
      const auto Maps = Frame.directives();
      std::erase_if(*Found, [&Maps](const Spot &Call) {
        return !Maps.empty() && Call.At < Maps[0].first.At;
      });
      if (!Found->empty() && Found->front().run() == Found->back().run())
        return Found->front();
    }
  }
  return std::nullopt;
}

/// Whether, in a later iteration, an update would replace results of kernels.
/// Mapped is where the same function maps the data, if it does.
bool mayReplaceResults(const Spot &Write, const CopyState &State,
                       const std::string &Name,
                       std::optional<std::size_t> Mapped) {
  bool IsWritten = State.KernelsWrite, IsFetched = false;
  const auto &Loops = Write.Function->Loops;
  const auto Loop = std::ranges::find_if(Loops, [&](const Span &Next) {
    return Next.contains(Write.At) && !(Mapped && Next.contains(*Mapped)) &&
           Next.Begin < Write.run()->Where.Begin;
  });
  const bool IsCalled = !Mapped && !Write.calls().empty();
  if (State.HostRewroteAll || (Loop == Loops.end() && !IsCalled))
    return false;
  for (const auto &[At, Other] : Write.directives())
    if (Loop == Loops.end() || Loop->contains(At.At)) {
      IsWritten |= At.arrayUse(Name) && At.arrayUse(Name)->IsAssigned;
      for (const ClauseItem &Item : Other.itemsOn(Name))
        IsFetched |= Item.In.Name == "from";
    }
  return IsWritten && !IsFetched;
}

void sendAfterWrite(FixBuilder &Edits, const Allocation &Mapping,
                    const CopyState &State, const Site *Kernel) {
  if (!Mapping.Name || !Kernel)
    return;
  const std::string &Name = Mapping.Name->Parts.Base;
  const auto Write = hostWriteOf(Edits, State.HostWriter, Kernel, Name);
  const auto Update =
      Write && !Write->run()->IsCondition
          ? directiveFor(Edits, Mapping, Write->at(Write->run()->Last.At),
                         "target update to(")
          : std::nullopt;
  if (!Update)
    return Edits.doubt(Obstacle::NoPlace);
  const auto Maps = Edits.directiveAt(Mapping.CreatedAt);
  Edits.doubt(Obstacle::BothHaveChanges,
              State.DeviceIsNewer ||
                  mayReplaceResults(*Write, State, Name,
                                    Maps && Maps->At.Function == Write->Function
                                        ? std::optional(Maps->At.At)
                                        : std::nullopt));
  doubtIfDeferred(Edits, *Write);
  Edits.insertDirective(*Write, Write->run()->Last, *Update);
}

/// Reader is the first launch that read it.
void initialize(FixBuilder &Edits, const Allocation &Mapping,
                const CopyState &State, const Site *Reader) {
  if (hasDroppedCopy(Edits.Ctx, Mapping, State))
    return;
  if (State.HostWriter)
    return sendAfterWrite(Edits, Mapping, State, Reader);
  Edits.doubt(Obstacle::HostMayBeUnset, State.HostHasEscaped);
  copyInWhenMapped(Edits, Mapping);
}

void initializeOrigin(FixBuilder &Edits, const UnsetOrigin &Origin) {
  if (!Origin.Variable.empty())
    return;
  Edits.doubt(Obstacle::OriginIsUnsure, !Origin.Others.empty());
  initialize(Edits, Origin.Source, Origin.State, Origin.By);
}

/// flang's copy of an argument, which no directive can mend.
bool isTemporary(FixBuilder &Edits, Address Code) {
  return Edits.Ctx.CopiesOfArguments.lock()->contains(Code);
}

} // namespace

std::optional<std::string> directiveFor(FixBuilder &Edits,
                                        const Allocation &Mapping,
                                        const Spot &To,
                                        std::string_view Start) {
  if (Mapping.From == Origin::DeclareTarget && To.Function) {
    // Only a function that names a global is sure to see it.
    const std::string &Name = Mapping.Name->Name;
    const auto &Outer = To.Function->Outer;
    return std::ranges::count(Outer, Name, &FunctionOutline::OuterName::Name) &&
                   !std::ranges::count(To.Function->Locals, Name,
                                       &FunctionOutline::Local::Name)
               ? std::optional(fmt::format("{}{})", Start, Name))
               : std::nullopt;
  }
  const auto Maps = Edits.directiveAt(Mapping.CreatedAt);
  const auto Item = Maps ? Edits.itemOf(*Maps, Mapping) : std::nullopt;
  const auto Text = Item ? sectionAt(*Maps, *Item, To) : std::nullopt;
  if (!Maps || !Text)
    return std::nullopt;
  std::string Whole = fmt::format("{}{})", Start, *Text);
  for (const char *Name : {"device", "if"})
    if (const Clause *Same = Maps->find(Name)) {
      const auto Value = Same->Items.size() == 1 && Same->Modifiers.empty()
                             ? carry(Same->Items[0].Text, Maps->At, To)
                             : std::nullopt;
      if (!Value)
        return std::nullopt;
      Whole += fmt::format(" {}({})", Name, *Value);
    }
  return Whole;
}

// `from` would copy only if this is the last reference, and `delete` need not
// be.
void copyBackAtExit(FixBuilder &Edits, const SourceDirective &Exit,
                    ClauseItem Item) {
  if (Exit.mapTypeOf(Item.In) != "delete")
    return Edits.retype(Exit, Item, "from");
  for (const Clause &Other : std::span(Exit.Clauses).subspan(3))
    Edits.doubt(Obstacle::OtherClause, Other.Name != "map");
  Edits.insertDirective(Exit.At, {Exit.At.At},
                        fmt::format("target update from({})", Item.Item.Text));
}

void plan(FixBuilder &Edits, const UninitializedDeviceRead &Facts) {
  if (const UnsetOrigin *Origin = Facts.Origin.get())
    return initializeOrigin(Edits, *Origin);
  initialize(Edits, Facts.Section, Facts.State, Facts.L.Where);
}

void plan(FixBuilder &Edits, const StaleDeviceRead &Facts) {
  if ((Facts.LostEarlier && Facts.LostEarlier->OverwrittenAt) ||
      hasDroppedCopy(Edits.Ctx, Facts.Section, Facts.State))
    return;
  if (Facts.LostEarlier)
    copyBackWhenUnmapped(Edits, *Facts.LostEarlier);
  else if (!isTemporary(Edits, Facts.State.HostWriter))
    sendAfterWrite(Edits, Facts.Section, Facts.State, Facts.L.Where);
}

void plan(FixBuilder &Edits, const UninitializedHostRead &Facts) {
  if (!Facts.Code)
    return;
  if (const UnsetOrigin *Origin = Facts.Origin.get())
    return initializeOrigin(Edits, *Origin);
  const CopyState &State = Facts.State;
  if (State.KernelsWrite && !State.HostWriter)
    return copyInWhenMapped(Edits, Facts.Mapping);
  if (State.KernelsWrite || !State.HostWriter)
    return;
  // Only the host has set it, so nothing should come back.
  const auto Copies = Edits.directiveAt(Facts.Cause);
  if (const auto Item =
          Copies ? Edits.itemOf(*Copies, Facts.Mapping) : std::nullopt;
      Item && Item->In.Name == "map")
    Edits.retype(*Copies, *Item, Copies->has("exit") ? "release" : "alloc");
}

void plan(FixBuilder &Edits, const StaleHostRead &Facts) {
  if (isTemporary(Edits, Facts.Code) ||
      hasDroppedCopy(Edits.Ctx, Facts.Mapping, Facts.State) ||
      isTemporary(Edits, Facts.State.HostWriter))
    return;
  if (!Facts.OverwrittenWriter) {
    if (lengthenUpdate(Edits, Facts))
      return;
    Edits.doubt(Obstacle::MayMeanOldValues, mayMeanOldValues(Edits, Facts));
    return Facts.ReleasedAt ? copyBackWhenUnmapped(Edits, Facts)
                            : fetchBeforeRead(Edits, Facts);
  }
  const auto Copies = Edits.directiveAt(Facts.Cause);
  if (const auto Item =
          Copies ? Edits.itemOf(*Copies, Facts.Mapping) : std::nullopt;
      Item && !Facts.State.KernelsWrite)
    Edits.retype(*Copies, *Item, Copies->has("exit") ? "release" : "to");
}

void plan(FixBuilder &Edits, const EarlyHostRead &Facts) {
  for (const Spot &Frame : Edits.outlinedStack(Facts.Code))
    if (isHostOnly(Edits, Frame, Facts.Cause)) {
      // Other tasks may be waiting for this thread.
      Edits.doubt(Obstacle::HasDeferredWork, Frame.Function->HasTasks);
      FunctionOutline::Anchor Before = Frame.run()->First;
      for (const Span &Statement : Frame.run()->Statements)
        if (Statement.contains(Frame.At))
          Before = {Statement.Begin};
      return Edits.insertDirective(Frame, Before, "taskwait");
    }
  Edits.doubt(Obstacle::NoPlace);
}

void plan(FixBuilder &Edits, const OverwrittenResult &Facts) {
  const auto Update = Edits.directiveAt(Facts.OverwrittenAt);
  if (const auto Item =
          Update ? Edits.itemOf(*Update, Facts.Mapping) : std::nullopt;
      Item && Item->In.Name == "to") {
    Edits.doubt(Obstacle::BothHaveChanges, Facts.State.HostWriter != 0);
    Edits.retype(*Update, *Item, "from");
  }
}

void plan(FixBuilder &Edits, const LostPrivateWrite &Facts) {
  if (Facts.Clause)
    return;
  const auto Kernel = Edits.directiveAt(Facts.Launched);
  const auto *Region = Kernel ? Kernel->At.region() : nullptr;
  if (!Region)
    return;
  const std::string Name = normalized(Facts.Name->Name, Kernel->IsFortran);
  const auto Use = std::ranges::find(Region->Scalars, Name,
                                     &FunctionOutline::ScalarUse::Name);
  if (Use == Region->Scalars.end())
    return;
  const bool IsParallel = Kernel->has("teams") || Kernel->has("parallel") ||
                          Kernel->has("simd") || Kernel->has("loop");
  if (Use->IsSharedInside || (IsParallel && Use->Operator.empty()))
    return Edits.doubt(Obstacle::MayRace);
  for (const Clause &Other : Kernel->Clauses)
    for (const WrittenItem &Item : Other.Items)
      if (Other.Name == "shared" &&
          normalized(Item.Text, Kernel->IsFortran) == Name)
        Edits.removeItem(*Kernel, {Other, Item});
  Edits.addClause(*Kernel, IsParallel ? fmt::format("reduction({}: {})",
                                                    Use->Operator, Name)
                                      : fmt::format("map(tofrom: {})", Name));
}

} // namespace ompxray
