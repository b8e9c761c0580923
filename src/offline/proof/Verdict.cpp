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
          Replaced == OldValues::AreNotMeant || Before.failsOwnCheck()
              ? ""
              : After.Printed.lostAgreementWith(
                    Before.Printed, Replaced == OldValues::SeemMeant);
      !Parted.empty())
    return {"the old values may be meant: " + Parted, true};
  const bool StillFails = After.Findings.empty() && After.failsOwnCheck();
  if (!StillFails && After.Printed.changeFrom(Before.Printed, nullptr).empty())
    return {};

  const std::optional<Outcome> OnHost = Program.runOnHost();
  const bool HostPasses = OnHost && !OnHost->failsOwnCheck();
  if (StillFails && HostPasses)
    return {
        "it would only hide the mistake: the program still fails, and passes "
        "on the host alone"};
  // A time of few digits can be steady in some runs, and not in the next.
  constexpr int MaxRuns = 3;
  std::string Change;
  for (int Next = 0; Next < MaxRuns && (!Next || !Change.empty()); ++Next) {
    const Output Printed = Next ? Program.run().Printed : After.Printed;
    if (Printed.changeFrom(Before.Printed, nullptr).empty())
      return {};
    Change =
        Printed.changeFrom(Before.Printed, OnHost ? &OnHost->Printed : nullptr);
    if (!Change.empty() && !HostPasses && Before.failsOwnCheck() &&
        !After.failsOwnCheck())
      return {.Shown = Evidence::PassesOwnCheck};
  }
  return {.Objection = Change, .Shown = Evidence::AsOnHost};
}

} // namespace ompxray
