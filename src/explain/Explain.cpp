#include "explain/Explain.h"

#include "explain/EarlierReleases.h"
#include "explain/OpenAcc.h"
#include "explain/Wording.h"
#include "findings/ItemTypes.h"

namespace ompxray {
namespace {

struct DowngradeWords {
  const char *Name, *Sentence;
};

const DowngradeWords &wordsOf(Downgrade Rule) {
  static constexpr std::array All{
      DowngradeWords{"", ""},
#define OMPXRAY_DOWNGRADE(Enumerator, Name, Predicate, Level, Certainty, When, \
                          Sentence)                                            \
  DowngradeWords{Name, Sentence},
#include "findings/Downgrades.def"
  };
  return All[static_cast<std::size_t>(Rule)];
}

} // namespace

void DiagnosticBuilder::headline(std::string Title, std::string Variable,
                                 Address Value) {
  Result.Title = std::move(Title);
  Result.Variable = std::move(Variable);
  Result.Value = Value;
}

void DiagnosticBuilder::headline(std::string Title, const ElementName &Element,
                                 Address Value) {
  headline(std::move(Title), Element.Path, Value);
  Result.InBinary = Element.InBinary;
}

void DiagnosticBuilder::listHistory(const Allocation &Mapping) {
  const std::vector<std::string> Steps = history(Mapping);
  if (!Steps.empty())
    detail("History, oldest first:");
  for (const std::string &Step : Steps)
    detail("  " + Step);
}

void DiagnosticBuilder::detail(std::string Line) {
  if (!Line.empty())
    Result.Details.push_back(std::move(Line));
}

void DiagnosticBuilder::locate(const Site &Where, int DeviceNumber) {
  const std::vector<Place> Chain = callChainOf(Ctx, Where);
  Result.Device = publicNumberOf(DeviceNumber);
  Result.Location = Chain[0];
  const bool Launches = Where.Kind == Operation::Launch;
  if (Launches)
    at("launched", Chain[0]);
  const std::string Label = Launches ? CheckContext::kernelLabel() : "";
  detail("{} {} {}{}", Launches ? "launched on" : "for", device(DeviceNumber),
         phraseWithFunction(Chain[0]),
         Label.empty() ? "" : ", as the Kokkos kernel \"" + Label + "\"");
  const std::span Callers = std::span(Chain).subspan(1);
  for (const Place &Call : Callers)
    detail(callerLine(Call));
  const auto Own = std::ranges::find_if_not(Callers, isInHeader);
  if (!Callers.empty())
    Result.Caller = Own == Callers.end() ? Callers[0] : *Own;
}

std::string DiagnosticBuilder::updateOf(const Allocation &Mapping,
                                        const char *Direction,
                                        const Place &Where) {
  const Vocabulary Language =
      Where.File.empty() ? Vocabulary(Mapping.CreatedAt) : Vocabulary(Where);
  const std::string Update = Language.update();
  if (const std::string Item = itemThatCopies(Ctx.Program, Mapping);
      !Item.empty() && (!Mapping.CreatedAt || Mapping.isPermanent() ||
                        sharesFunction(*Mapping.CreatedAt, Where)))
    return fmt::format("{} {}({})", Update, Direction, Language.listItem(Item));
  const std::string Own = Variable(Result.Variable).Parts.Root;
  return fmt::format(
      "a {} {} the device for {}", Update, Direction,
      isFromAllocator(Mapping) && !Own.empty() &&
              (!Mapping.Name || Own != Mapping.Name->Parts.Root)
          ? "the data of " + Own
          : "the data mapped " +
                (Mapping.Name ? "as " + Mapping.Name->Name + " " : "") +
                at("mapped", Mapping.CreatedAt));
}

void DiagnosticBuilder::blameTemporaryAt(Address Code) {
  if (!Ctx.copiesArgumentAt(Code))
    return;
  detail("The call {} passes a strided slice, so its callee works on a "
         "temporary copy, not on the mapped array.",
         phraseOf(Ctx.Program.locate(Ctx.siteOf(Code))));
  fix("pass a contiguous slice, or the whole array with the bounds to work on");
}

const char *DiagnosticBuilder::downgradeReason() const {
  return wordsOf(Found.DowngradedBy).Sentence;
}

Diagnostic explain(CheckContext &Ctx, const Finding &Found) {
  DiagnosticBuilder Out(Ctx, Found);
  Diagnostic &Result = Out.Result;
  Result.Kind = Found.Kind;
  Result.Level = Found.Level;
  Result.DowngradedBy = wordsOf(Found.DowngradedBy).Name;
  Result.Cause = causeOf(Ctx, Found);
  std::visit([&Out](const auto &Facts) { describe(Out, Facts); }, Found.Facts);
  if (Ctx.SpeaksOpenAcc) {
    for (std::string *Text : {&Result.Title, &Result.Fix, &Result.Doubt})
      *Text = inOpenAccWords(std::move(*Text));
    for (std::string &Line : Result.Details)
      Line = inOpenAccWords(std::move(Line));
  }
  Result.Related = std::move(Out.Related);
  Result.Formerly = formerNamesOf(Out);
  return std::move(Result);
}

} // namespace ompxray
