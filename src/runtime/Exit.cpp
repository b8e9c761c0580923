#include "runtime/Exit.h"

#include "options/LaunchedRun.h"
#include "report/TextFormat.h"
#include "runtime/FrontEnds.h"
#include "runtime/Lifetimes.h"
#include "runtime/State.h"
#include "support/LoadedObjects.h"

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fmt/format.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ompxray {
namespace {

const char *whyNoOffloadCode() {
  if (isLibraryLoaded("libomptarget"))
    return State::BypassedReason;
  if (isLibraryLoaded("libgomp"))
    return "the program uses GCC's libgomp, and ompxray needs LLVM's "
           "libomptarget";
  return "the program has no offload code; build it with --offload-arch or "
         "-fopenmp-targets";
}

/// The process whose memory this is; the child of a vfork is another.
pid_t Owner = 0;
/// Set for the process that the launcher became, if fail-unchecked is on.
bool AnswersForRun = false;

void noteWhatWasMissed(State &Run, const std::string &CudaMissed) {
  const Options &Chosen = Run.Report.options();
  if (!CudaMissed.empty())
    Run.Report.noteSkippedCheck("CUDA launches", CudaMissed,
                                Chosen.Native ? Gap::Unmet : Gap::Expected);
  const bool UsesNative = Run.SawNativeCode || !CudaMissed.empty();
  if (!Run.SawOffloadCode) {
    // A helper that only links OpenMP leaves nothing undone.
    const bool MayOffload = isLibraryLoaded("libomptarget");
    if (!UsesNative || MayOffload)
      Run.Report.noteSkippedCheck(UsesNative ? "OpenMP" : "everything",
                                  whyNoOffloadCode(),
                                  MayOffload ? Gap::Unmet : Gap::Expected);
    return;
  }
  if (const char *Reason = whyHostObjectsAreOff())
    Run.Report.noteSkippedCheck("the extent and life of host objects", Reason,
                                Chosen.HostObjects ? Gap::Unmet
                                                   : Gap::Expected);
  if (Chosen.wasGiven("access") && Chosen.Access != AccessLevel::Off &&
      !hasRebuiltCode())
    Run.Report.noteSkippedCheck("accesses",
                                "the program was not compiled by ompxray-cc");
}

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
    return "no launch was checked";
  return News & LeftCheckUndone ? "a check that was asked for did not run"
                                : nullptr;
}

int failIfUnchecked(const Options &Chosen, const Summary &Totals,
                    bool IsForkedChild) {
  const char *Reason =
      Chosen.FailUnchecked ? whyUnchecked(Totals, IsForkedChild) : nullptr;
  if (Reason)
    writeToStderr(
        noticeText(fmt::format("failing, as fail-unchecked asks: {}", Reason)));
  return Reason ? Chosen.ExitCode : 0;
}

/// The status that should replace 0.
int finishRun(bool ReportsLeaks) {
  limitWaitsForReaders();
  const std::string CudaMissed = whyCudaWasMissed();
  if (!stateIfStarted() && CudaMissed.empty() && !isLibraryLoaded("libgomp") &&
      !isLibraryLoaded("libomp.") && !isLibraryLoaded("libomptarget"))
    return AnswersForRun ? failIfUnchecked(optionsFromEnvironment(), {}, false)
                         : 0;

  State &Run = state();
  noteWhatWasMissed(Run, CudaMissed);
  if (ReportsLeaks)
    runGuarded([] { reportLeaks(AllDevices); });
  Run.Report.summarize();
  return failIfUnchecked(Run.Report.options(), Run.Report.totals(),
                         Run.Report.isForkedChild());
}

/// By the findings alone, so that it holds even if the summary fails.
int statusAfterFindings(int Status) {
  const State *Run = stateIfStarted();
  return (Status & 0xff) == 0 && Run && Run->Report.hasFailed()
             ? Run->Report.options().ExitCode
             : Status;
}

int finalStatus(int Status, bool ReportsLeaks) {
  static std::atomic<pid_t> Finished = 0;
  int Replacement = 0;
  if (Finished.exchange(Owner) != Owner)
    runGuarded([&] { Replacement = finishRun(ReportsLeaks); });
  return statusAfterFindings((Status & 0xff) == 0 && Replacement ? Replacement
                                                                 : Status);
}

void atExit(int Status, void *) {
  // glibc goes on with the remaining handlers, and uses the new status.
  if (const int Final = finalStatus(Status, true); Final != Status)
    std::exit(Final);
}

/// Ends the process with Status if the summary stalls, as it can when a signal
/// handler has interrupted the loader.
timer_t endSoonWith(int Status) {
  struct sigaction Ending{};
  Ending.sa_flags = SA_SIGINFO;
  Ending.sa_sigaction = [](int, siginfo_t *Info, void *) {
    syscall(SYS_exit_group, Info->si_value.sival_int);
  };
  sigaction(SIGRTMAX - 1, &Ending, nullptr);
  sigemptyset(&Ending.sa_mask);
  sigaddset(&Ending.sa_mask, SIGRTMAX - 1);
  pthread_sigmask(SIG_UNBLOCK, &Ending.sa_mask, nullptr);

  sigevent Event{};
  Event.sigev_notify = SIGEV_SIGNAL;
  Event.sigev_signo = SIGRTMAX - 1;
  Event.sigev_value.sival_int = Status;
  timer_t Timer{};
  timer_create(CLOCK_MONOTONIC, &Event, &Timer);
  const itimerspec Deadline{.it_interval = {}, .it_value = {8, 0}};
  timer_settime(Timer, 0, &Deadline, nullptr);
  return Timer;
}

/// Registered before main, so that it runs after every static destructor.
[[gnu::constructor]] void watchExit() {
  Owner = getpid();
  AnswersForRun = roleInRun() == RunRole::First;
  pthread_atfork(nullptr, nullptr, [] {
    Owner = getpid();
    AnswersForRun = false;
  });
  on_exit(atExit, nullptr);
}

} // namespace

int finishAbruptly(int Status) noexcept {
  if (getpid() != Owner || (!stateIfStarted() && !AnswersForRun))
    return Status;
  const timer_t Deadline = endSoonWith(statusAfterFindings(Status));
  Status = finalStatus(Status, false);
  timer_delete(Deadline);
  return Status;
}

} // namespace ompxray
