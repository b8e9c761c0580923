#include "explain/Explain.h"

#include "explain/FixWording.h"
#include "explain/Wording.h"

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

void DiagnosticBuilder::detail(std::string Line) {
  if (!Line.empty())
    Result.Details.push_back(std::move(Line));
}

void DiagnosticBuilder::locate(const Site &Where, int DeviceNumber) {
  const std::vector<Place> Chain = callChain(Where);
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
  const std::string Update =
      Syntax(Mapping.CreatedAt).directive("target update");
  if (Mapping.Name &&
      (!Mapping.CreatedAt || Mapping.isPermanent() ||
       Ctx.Program.locate(*Mapping.CreatedAt).Function == Where.Function))
    return fmt::format("{} {}({})", Update, Direction, Mapping.Name->Name);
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
  if (!Ctx.CopiesOfArguments.lock()->contains(Code))
    return;
  detail("The call {} passes a strided slice, so its callee works on a "
         "temporary copy, not on the mapped array.",
         phraseOf(Ctx.Program.locate(Ctx.siteOf(Code))));
  fix("pass a contiguous slice, or the whole array with the bounds to work on");
}

const char *DiagnosticBuilder::downgradeReason() const {
  return wordsOf(Found.DowngradedBy).Sentence;
}

DiagnosticBuilder explainFacts(CheckContext &Ctx, const Finding &Found) {
  DiagnosticBuilder Text(Ctx, Found);
  Diagnostic &Result = Text.Result;
  Result.Kind = Found.Kind;
  Result.Level = Found.Level;
  Result.DowngradedBy = wordsOf(Found.DowngradedBy).Name;
  Result.Cause = causeOf(Ctx, Found);
  std::visit([&Text](const auto &Facts) { describe(Text, Facts); },
             Found.Facts);
  Result.Related = std::move(Text.Related);
  return Text;
}

Diagnostic explain(CheckContext &Ctx, const Finding &Found) {
  DiagnosticBuilder Text = explainFacts(Ctx, Found);
  Diagnostic &Result = Text.Result;
  const bool IsOfLaunch = std::visit(
      [](const auto &Facts) { return requires { Facts.L; }; }, Found.Facts);
  std::vector<Place> Stack{Result.Location};
  for (const auto &[Role, Where] : Result.Related)
    if (std::string_view(Role) == "called-from" ||
        (std::string_view(Role) == "launched" && IsOfLaunch))
      Stack.push_back(Where);
  describeFix(planFix(Ctx, Found, Result.Variable, Stack), Text.FixLeadIn,
              Result);
  return std::move(Result);
}

} // namespace ompxray
