#include "verdict/ExitStatus.h"

#include "report/ReportFile.h"
#include "report/TextFormat.h"

namespace ompxray {
namespace {

bool hasFailingFinding(const Options &Chosen, unsigned News) {
  return ((News & FailingError) && Chosen.FailOn <= Severity::Error) ||
         ((News & FailingWarning) && Chosen.FailOn <= Severity::Warning);
}

/// The notice for a failure by fail-unchecked, or null.
const char *whyUnchecked(const Ending &Own, unsigned News, RunRole Role) {
  const bool IsOn = Own.Chosen.FailUnchecked == Choice::On;
  const bool IsAuto = Own.Chosen.FailUnchecked == Choice::Auto;
  if (Role == RunRole::First && IsAuto && (News & UncheckedLaunch) &&
      !(News & CheckedLaunch))
    return NothingCheckedNotice;
  if (!IsOn)
    return nullptr;
  const bool IsWholeRun =
      Role == RunRole::First || (Role == RunRole::Alone && Own.IsWholeRun);
  if (IsWholeRun && !(News & CheckedLaunch))
    return NothingCheckedNotice;
  // A script's other commands are left alone.
  return (News & UnmetCheck) && (News & (CheckedLaunch | UncheckedLaunch))
             ? UnmetCheckNotice
             : nullptr;
}

} // namespace

bool failsByItself(const Ending &Own) {
  return hasFailingFinding(Own.Chosen, Own.News) ||
         whyUnchecked(Own, Own.News, RunRole::Descendant);
}

int exitStatusOf(const Ending &Own, int Status) {
  const RunRole Role = roleInRun();
  const unsigned News = Own.News | (Role == RunRole::First ? takeRunNews() : 0);
  if ((Status & 0xff) != 0)
    return Status;
  const bool HasOwnFinding = hasFailingFinding(Own.Chosen, Own.News);
  const char *Reason = !HasOwnFinding && hasFailingFinding(Own.Chosen, News)
                           ? FindingElsewhereNotice
                           : whyUnchecked(Own, News, Role);
  if (Reason)
    writeToStderr(noticeText(Reason));
  return Reason || HasOwnFinding ? Own.Chosen.ExitCode : Status;
}

} // namespace ompxray
