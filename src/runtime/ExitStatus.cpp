#include "runtime/ExitStatus.h"

#include "options/LaunchedRun.h"
#include "report/TextFormat.h"
#include "runtime/State.h"

namespace ompxray {
namespace {

/// Why fail-unchecked fails this process; null if it does not. Only the first
/// process of a run answers for the others, or for the lack of any launch.
const char *whyUnchecked(const Summary &Totals, bool IsForkedChild) {
  unsigned News = (Totals.Launches ? CheckedLaunch : 0) |
                  (Totals.hasUnmetCheck() ? LeftCheckUndone : 0);
  const RunRole Role = roleInRun();
  const unsigned All = Role == RunRole::Alone ? News : exchangeRunNews(News);
  if (Role == RunRole::First)
    News = All;
  else if (Role == RunRole::Descendant || IsForkedChild)
    News = Totals.Launches || Totals.UncheckedLaunches ? News | CheckedLaunch
                                                       : CheckedLaunch;
  if (!(News & CheckedLaunch))
    return NothingCheckedNotice;
  return News & LeftCheckUndone ? UnmetCheckNotice : nullptr;
}

} // namespace

int failIfUnchecked(const Options &Chosen, const Summary &Totals,
                    bool IsForkedChild) {
  const char *Reason =
      Chosen.FailUnchecked ? whyUnchecked(Totals, IsForkedChild) : nullptr;
  if (Reason)
    writeToStderr(noticeText(Reason));
  return Reason ? Chosen.ExitCode : 0;
}

int statusAfterFindings(int Status) {
  const State *Run = stateIfStarted();
  return (Status & 0xff) == 0 && Run && Run->Report.hasFailed()
             ? Run->Chosen.ExitCode
             : Status;
}

} // namespace ompxray
