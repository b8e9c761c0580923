// Plans the edits that bring the host's values to the device.
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"

namespace ompxray {
namespace {

/// The call in Frame's function that has led to Writer, a function that wrote
/// the array Name. Empty unless the candidates lie in one piece of host code.
std::optional<SourcePoint> callOfWriter(FixBuilder &Edits,
                                        const SourcePoint &Frame,
                                        const std::string &Writer,
                                        const std::string &Name,
                                        const Place &Launch) {
  const auto &Regions = Frame.Function->Regions;
  std::vector<SourcePoint> All, WithName;
  for (const FunctionOutline::Call &Call : Frame.Function->Calls)
    // Calls before the mapping are not the ones that it has missed.
    if (std::ranges::count(tokensOf(Writer), Call.Callee) &&
        isHostOnly(Edits, Frame.at(Call.At), Launch) &&
        (Regions.empty() || Call.At >= Regions[0].Where.Begin)) {
      All.push_back(Frame.at(Call.At));
      if (std::ranges::count(Call.Arguments, Name))
        WithName.push_back(All.back());
    }
  for (const std::vector<SourcePoint> *Found : {&WithName, &All})
    if (!Found->empty() &&
        Found->front().hostCode() == Found->back().hostCode())
      return Found->front();
  return std::nullopt;
}

/// The host code that wrote, in a function that offloads: the write itself, or
/// the one call on the kernel's stack that can have led to it.
std::optional<SourcePoint> hostWriteOf(FixBuilder &Edits,
                                       const remedy::SendToDevice &Facts,
                                       const std::string &Name) {
  const std::vector<Place> &Calls = Facts.State.HostWrite;
  for (const Place &Call : Calls)
    if (auto At = Edits.pointAt(Call); At && !At->Function->Regions.empty() &&
                                       isHostOnly(Edits, *At, Facts.At))
      return At;
  if (Calls.empty())
    return std::nullopt;
  for (const SourcePoint &Frame : Edits.outlinedStack())
    if (auto Call =
            callOfWriter(Edits, Frame, Calls.back().Function, Name, Facts.At))
      return Call;
  return std::nullopt;
}

/// Whether, in a later iteration, an update would replace results of kernels.
/// Mapped is where the same function maps the data, if it does.
bool mayReplaceResults(const SourcePoint &Write, const remedy::Copies &State,
                       const std::string &Name,
                       std::optional<std::size_t> Mapped) {
  bool IsWritten = State.KernelsWrite, IsFetched = false;
  const auto &Loops = Write.Function->Loops;
  const auto Loop = std::ranges::find_if(Loops, [&](const Span &Next) {
    return Next.contains(Write.At) && !(Mapped && Next.contains(*Mapped)) &&
           Next.Begin < Write.hostCode()->Where.Begin;
  });
  const bool IsCalled = !Mapped && !Write.calls().empty();
  if (State.HostRewroteAll || (Loop == Loops.end() && !IsCalled))
    return false;
  for (const SourceDirective &Other : Write.directives())
    if (Loop == Loops.end() || Loop->contains(Other.At.At)) {
      IsWritten |= Other.arrayUse(Name) && Other.arrayUse(Name)->IsAssigned;
      for (const ClauseItem &Item : Other->itemsOn(Name))
        IsFetched |= Item.In.Name == "from";
    }
  return IsWritten && !IsFetched;
}

void sendAfterWrite(FixBuilder &Edits, const remedy::SendToDevice &Facts) {
  if (Facts.Data.Item.empty())
    return;
  const std::string Name = partsOfItem(Facts.Data.Item).Base;
  const auto Write = hostWriteOf(Edits, Facts, Name);
  const auto Update = Write && !Write->hostCode()->IsCondition
                          ? directiveFor(Edits, Facts.Data,
                                         Write->at(Write->hostCode()->Last.At),
                                         "target update to(")
                          : std::nullopt;
  if (!Update)
    return Edits.noteObstacle(Obstacle::NoPlace);
  const auto Maps = Edits.directiveAt(Facts.Data.MappedAt);
  Edits.noteObstacle(
      Obstacle::BothHaveChanges,
      Facts.State.DeviceIsNewer ||
          mayReplaceResults(*Write, Facts.State, Name,
                            Maps && Maps->At.Function == Write->Function
                                ? std::optional(Maps->At.At)
                                : std::nullopt));
  noteDeferredWork(Edits, *Write);
  Edits.insertDirective(*Write, Write->hostCode()->Last, *Update);
}

} // namespace

void plan(FixBuilder &Edits, const remedy::SendToDevice &Facts) {
  Edits.noteObstacle(Obstacle::OriginIsUnsure, Facts.OriginIsUnsure);
  if (!Facts.IsUnset || Facts.State.HostWrote)
    return sendAfterWrite(Edits, Facts);
  Edits.noteObstacle(Obstacle::HostMayBeUnset, Facts.State.HostHasEscaped);
  copyInWhenMapped(Edits, Facts.Data);
}

void plan(FixBuilder &Edits, const remedy::KeepHostValues &Facts) {
  copyInWhenMapped(Edits, Facts.Data);
}

} // namespace ompxray
