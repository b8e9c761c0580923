#include "offline/proof/Verdict.h"

#include <fmt/format.h>

namespace ompxray {

Verdict judge(Bench &Program, const Outcome &Before, const Outcome &After,
              OldValues Replaced) {
  if (!After.endsAsWellAs(Before) || After.End.How > CommandResult::End::Signal)
    return {fmt::format("the run has {}, and had {}", After.End.phrase(),
                        Before.End.phrase()),
            !Before.failsOwnCheck()};
  // The host cannot tell: without a device, a reference also starts from the
  // kernel's results.
  if (const std::string Worse = After.Printed.worseCheckThan(Before.Printed);
      !Worse.empty() && (Before.End.succeeded() || !After.End.succeeded()) &&
      Before.End.How == CommandResult::End::Exit)
    return {"its own check does worse: " + Worse, true};
  if (const std::string Parted =
          Replaced < OldValues::MayBeMeant || Before.failsOwnCheck()
              ? ""
              : After.Printed.lostAgreementWith(
                    Before.Printed, Replaced == OldValues::SeemMeant);
      !Parted.empty())
    return {"the old values may be meant: " + Parted, true};
  const bool StillFails = After.Findings.empty() && After.failsOwnCheck();
  const bool NeedsReference =
      Replaced != OldValues::AreNotMeant && After.failsOwnCheck();
  if (!StillFails && !NeedsReference &&
      After.Printed.changeFrom(Before.Printed, nullptr).empty())
    return {};

  const std::optional<Outcome> OnHost = Program.runOnHost();
  const bool HostPasses = OnHost && !OnHost->failsOwnCheck();
  if (StillFails && HostPasses)
    return {
        "it would only hide the mistake: the program still fails, and passes "
        "on the host alone"};
  if (NeedsReference && !HostPasses)
    return {"nothing shows it to be right: the program still fails, and on the "
            "host alone too"};
  const bool HasRecovered = Before.failsOwnCheck() && !After.failsOwnCheck();
  // A time of few digits can be steady in some runs, and not in the next.
  constexpr int MaxRuns = 3;
  std::string Change;
  for (int Next = 0; Next < MaxRuns && (!Next || !Change.empty()); ++Next) {
    const Output Printed = Next ? Program.run().Printed : After.Printed;
    if (Printed.changeFrom(Before.Printed, nullptr).empty())
      return {};
    const Output *Reference = OnHost ? &OnHost->Printed : nullptr;
    Change = Printed.changeFrom(Before.Printed, Reference);
    // A run that has failed never got to some lines, so nothing says which of
    // their numbers are steady.
    if (!Change.empty() && HasRecovered &&
        (!HostPasses || Printed.withFormsOf(Before.Printed)
                            .changeFrom(Before.Printed, Reference)
                            .empty()))
      return {.Shown = Evidence::PassesOwnCheck};
  }
  return {.Objection = Change, .Shown = Evidence::AsOnHost};
}

} // namespace ompxray
