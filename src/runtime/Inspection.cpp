#include "runtime/Inspection.h"

#include "checks/Classify.h"
#include "checks/Listing.h"
#include "checks/PointerAdvice.h"
#include "checks/Pointers.h"
#include "report/TextFormat.h"
#include "runtime/State.h"
#include "support/Hash.h"

namespace ompxray {
namespace {

void judgeArguments(State &Run, Activity &Current) {
  const Launch &Subject = Current.Subject;
  for (std::size_t Index = 0; Index < Subject.Arguments.size(); ++Index) {
    const Argument &Item = Subject.Arguments[Index];
    if (!needsJudging(Subject, Item))
      continue;
    const PointerFacts Facts = classify(
        Run.Known, Item.Value, Subject.DeviceNumber, isTranslated(Item.How));
    if (isZeroLengthSection(Item.How) && !Subject.On.SkipsMaps)
      Run.Sections.lock()->add(Subject, Item, Facts.Kind);
    if (auto Verdict = judge(Run.Known, Subject, Index, Facts))
      Current.Suspects.push_back(*Verdict);
  }
}

void printRequestedInfo(State &Run, const Activity &Current) {
  const auto Print = [&Run](const Listing &List) {
    if (!List.Lines.empty())
      Run.Report.print(listText(List.Heading, List.Lines));
  };
  if (Run.wants(InfoFlag::ZeroLengthSections))
    Print(listSections(Run.Known, Current.Subject));
  if (Run.wants(InfoFlag::LaunchPointers) && Current.Subject.isKernel())
    Print(listPointers(Run.Known, Current.Subject, Current.Suspects));
}

} // namespace

void inspect(Activity &Current) {
  State &Run = state();
  const Launch &Subject = Current.Subject;
  judgeArguments(Run, Current);
  printRequestedInfo(Run, Current);
  for (const Suspect &Pointer : Current.Suspects) {
    const Argument &Item = Subject.Arguments[Pointer.Index];
    Run.Report.report(hashOf(Subject.Where, Item.Ordinal, Item.Name,
                             Pointer.Kind, Pointer.Because),
                      [&] { return explain(Run.Known, Subject, Pointer); });
  }
}

} // namespace ompxray
