// Plans the edits that bring the host's values to the device.
#include "offline/analysis/Ranking.h"
#include "offline/fixes/Plans.h"
#include "source/Tokens.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

constexpr std::string_view Send = "target update to(";

/// After the write itself, or after a call of its function on the kernel's
/// stack.
void guessAfterWrite(Plan &Ways, const MappedData &Data,
                     std::span<const Place> Write) {
  const auto After = [&Data](const SourcePoint &Code) {
    if (const auto At = anchorOfHostCode(Code, Side::After))
      Data.guessDirective(*At, Data.stackAt(Code), Send);
  };
  const SourceStack Inlined = Ways.stackOf(Write);
  for (const SourcePoint &Frame : Inlined)
    if (!Frame.directives().empty())
      After(Frame);
  constexpr std::size_t MaxCalls = 3;
  for (const Frames Known : {Frames(Data.FindingStack), Frames(Data.Stack)})
    for (const SourcePoint &Frame : Known)
      for (const std::string_view Name :
           Write.empty() ? Tokens() : tokensOf(Write.back().Function)) {
        auto Calls = callsIn(Frame, Name);
        // Those that are given the data come first.
        const auto Bases = Data.Names.basesAt(Data.stackAt(Frame));
        moveToFront(Calls, [&Bases](const auto &Made) {
          return std::ranges::any_of(Made.second->Arguments, [&](auto &Given) {
            return std::ranges::count(Bases, Given.Text) != 0;
          });
        });
        for (const auto &[Caller, Made] :
             std::span(Calls).first(std::min(Calls.size(), MaxCalls)))
          After(Caller);
      }
  // A function that is called for each element would copy far too often.
  for (const SourcePoint &Frame : Inlined)
    if (const auto At = anchorOfHostCode(Frame, Side::After);
        At && &At->beside() != Frame.statements().back())
      After(Frame);
}

/// Sends only what a statement assigns, which leaves the kernels' results
/// alone. In a loop, that is a copy for each iteration.
void guessElement(Plan &Ways, const MappedData &Data,
                  std::span<const Place> Write, bool IsInLoop) {
  const SourceStack Stack = Ways.stackOf(Write);
  const auto Places = Stack.empty() ? std::vector<Anchor>()
                                    : anchorsAround(Stack[0], Side::After);
  const auto Outer =
      Places.empty() ? std::nullopt : anchorOfHostCode(Stack[0], Side::After);
  if (!Outer || (Outer->Block != Places.back().Block) != IsInLoop)
    return;
  const Statement &Step = Places.back().beside();
  for (const NamedArray &Target : Step.Named)
    if (Target.At == Step.Where.Begin && !Target.Element.empty())
      Ways.guess().insertDirective(
          Places.back(),
          fmt::format("{}{}){}", Send, Target.Element,
                      Data.clausesAt(Stack[0]).value_or(Spelling()).Text));
}

/// From the outermost loop or call around the launch inwards.
void guessBeforeLaunch(const MappedData &Data, Frames Launch) {
  for (std::size_t Depth = Launch.size(); Depth--;) {
    const auto Places = anchorsAround(Launch[Depth], Side::Before);
    for (const Anchor &At : Places)
      // After other host code is where a write can have been.
      if (const Statement *Previous = At.neighbour();
          (!Depth && &At == &Places.back()) ||
          (Previous && !Previous->isTarget() && !At.beside().Omp.has("data")))
        Data.guessDirective(At, Launch.subspan(Depth), Send);
  }
}

/// The members of one struct share a mapping, and the run may not tell which of
/// them was read.
void copyInMembers(Plan &Ways, const MappedData &Data) {
  if (!Data.Maps || Data.Item)
    return;
  const SourceDirective &Maps = *Data.Maps;
  for (const Clause &In : Maps->Clauses)
    for (const WrittenItem &Item : In.Items)
      if (const std::string Type = Maps->mapTypeOf(In);
          In.Name == "map" && (Type == "alloc" || Type == "from") &&
          Item.Storage.find('.') != std::string::npos)
        Ways.guess().retype(Maps, {In, Item}, Type == "from" ? "tofrom" : "to");
}

} // namespace

void guessSends(Plan &Ways, const MappedData &Data,
                const remedy::CopyOfMapping &Facts) {
  lengthenCopies(Ways, Data, false);
  if (Facts.State.KernelsWrite)
    guessElement(Ways, Data, Facts.State.HostWrite, false);
  guessAfterWrite(Ways, Data, Facts.State.HostWrite);
  guessElement(Ways, Data, Facts.State.HostWrite, false);
  guessElement(Ways, Data, Facts.State.HostWrite, true);
  if (const auto Reader = Ways.pointAt(Facts.At))
    guessBeforeLaunch(Data, Data.stackAt(*Reader));
  Ways.noteLack(Obstacle::NoPlace);
}

void plan(Plan &Ways, const remedy::SendToDevice &Facts) {
  MappedData Data(Ways, Facts.Data);
  if (const auto Kernel = Ways.directiveAt(Facts.At);
      Kernel && !Facts.ItemOfKernel.empty()) {
    const auto Written =
        (*Kernel)->itemOn(partsOfItem(Facts.ItemOfKernel).Base);
    Data.Names.addItem(Written ? Written->Item.Text : Facts.ItemOfKernel,
                       Data.stackAt(Kernel->At));
  }
  Data.addAccess(Facts.State.HostWrite);
  Ways.noteObstacle(Obstacle::OriginIsUnsure, Facts.OriginIsUnsure);
  if (!Facts.IsUnset || Facts.State.HostWrote) {
    repairCopies(Ways, Data, Facts, false);
    guessSends(Ways, Data, Facts);
    if (Facts.IsUnset && Data.mayBeSetOnHost())
      copyInWhenMapped(Ways.guess(), Data);
    return;
  }
  // Copying what the host has not set either would only hide the mistake.
  const bool IsSet = Data.mayBeSetOnHost();
  Ways.noteObstacle(Obstacle::HostMayBeUnset,
                    !IsSet || Facts.State.HostHasEscaped);
  Ways.noteLack(Obstacle::HostMayBeUnset, !IsSet);
  if (IsSet)
    copyInWhenMapped(Ways.way(), Data);
  copyInMembers(Ways, Data);
  if (IsSet || Facts.State.HostHasEscaped)
    guessSends(Ways, Data, Facts);
}

void plan(Plan &Ways, const remedy::KeepHostValues &Facts) {
  const MappedData Data(Ways, Facts.Data);
  if (!Data.mayBeSetOnHost())
    return Ways.noteLack(Obstacle::HostMayBeUnset);
  copyInWhenMapped(Ways.way(), Data);
  lengthenCopies(Ways, Data, false);
}

} // namespace ompxray
