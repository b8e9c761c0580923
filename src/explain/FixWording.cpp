#include "explain/FixWording.h"

#include "support/Text.h"

#include <fmt/format.h>

namespace ompxray {
namespace {

std::string phraseOfStep(const FixStep &Step, const Place &Found) {
  using Action = FixStep::Action;
  const std::string Line =
      fmt::format("{}:{}", Step.Where.File, Step.Where.Line);
  const bool IsHere =
      Step.Where.File == Found.File && Step.Where.Line == Found.Line;
  switch (Step.What) {
  case Action::AddClause:
    return fmt::format("add {} {}", Step.Text,
                       IsHere ? "here" : "to the directive at " + Line);
  case Action::Replace:
    return fmt::format("write {} in place of {}{}", Step.Text, Step.Old,
                       IsHere ? "" : " at " + Line);
  case Action::InsertBefore:
    return fmt::format("add {} before {}", Step.Text, Line);
  case Action::InsertAfter:
    return fmt::format("add {} after {}", Step.Text, Line);
  case Action::RemoveDirective:
    break;
  }
  return IsHere ? "remove this directive" : "remove the directive at " + Line;
}

/// "512 doubles", "8 elements of type Cell" or "4096 bytes".
std::string countIn(const ArrayExtent &Extent) {
  if (!Extent.ElementSize || Extent.Bytes % Extent.ElementSize != 0)
    return countOf(Extent.Bytes, "byte");
  const std::uint64_t Count = Extent.Bytes / Extent.ElementSize;
  for (const char *Noun : {"char", "short", "int", "long", "float", "double"})
    if (Extent.Element == Noun)
      return countOf(Count, Noun);
  return countOf(Count, "element") +
         (Extent.Element.empty() ? "" : " of type " + Extent.Element);
}

} // namespace

void describeFix(const Fix &Planned, std::string_view LeadIn,
                 Diagnostic &Into) {
  static constexpr std::array Reasons{
      "",
#define OMPXRAY_OBSTACLE(Enumerator, Sentence) Sentence,
#include "fixes/Obstacles.def"
  };
  Into.Edits = Planned.Edits;
  Into.EditsAreExact = !Planned.Edits.empty() && Planned.Why == Obstacle::None;
  Into.ReviewReason = Reasons[static_cast<std::size_t>(Planned.Why)];
  // Copying what the host has not set either would only hide the mistake.
  if (Planned.Steps.empty() || Planned.Why == Obstacle::HostMayBeUnset ||
      Into.Wasted)
    return;
  std::vector<std::string> Steps;
  Steps.reserve(Planned.Steps.size());
  for (const FixStep &Step : Planned.Steps)
    Steps.push_back(phraseOfStep(Step, Into.Location));
  // These stand in the way of the edits only, or have been said already.
  const bool AdviceHolds = std::ranges::count(
      std::array{Obstacle::None, Obstacle::SharedLine, Obstacle::OtherEditFirst,
                 Obstacle::Downgraded},
      Planned.Why);
  Into.Fix = fmt::format(
      "{}{}{}", LeadIn, fmt::join(Steps, ", and "),
      AdviceHolds ? "" : "; but check it, since " + Into.ReviewReason);
}

SectionWords sectionWordsFor(Describer &Words, const Launch &L,
                             const BadPointer &Pointer,
                             const std::string &Name) {
  if (L.Where->IsFortran && !Name.empty())
    return {Name, Name};
  const Argument &Item = L.Arguments[Pointer.Index];
  const std::vector<Place> Chain = Words.callChain(*L.Where);
  ArrayExtent Extent = extentOf(Words.Ctx, L, Pointer, Name, Chain[0]);
  // A capture has its name from the function in which the lambda is.
  if (const Type *Closure =
          isCapture(Item.PassedAs)
              ? Words.Ctx.Program.referentOf(L.Arguments[Item.Parent])
              : nullptr)
    for (const Place &Call : Chain)
      if (Extent.Length.empty() && Call.Line == Closure->Declared.Line)
        Extent = extentOf(Words.Ctx, L, Pointer, Name, Call);
  if (!Name.empty() && !Extent.Length.empty()) {
    const std::string Section = fmt::format("{}[0:{}]", Name, Extent.Length);
    return {Section, Section};
  }
  const std::string Subject = Name.empty() ? "the pointer" : Name;
  if (!Extent.Bytes)
    return {{}, fmt::format("all that {} points to", Subject)};
  return {{},
          fmt::format("all that {} points to ({}{})", Subject, countIn(Extent),
                      Extent.Allocator
                          ? ", allocated " +
                                Words.at("allocated", *Extent.Allocator)
                          : "")};
}

} // namespace ompxray
